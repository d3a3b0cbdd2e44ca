package io.halite.connector.hadoop;

import io.halite.storage.file.FileNames;
import io.halite.table.FileVersion;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** HDFS. A file's bytes are never overwritten, and a new file at the same path has a new id. */
public final class HdfsStore extends HadoopStore {
  @Override
  public String name() {
    return "hadoop";
  }

  /** Hadoop's own suit a batch job, and wait a quarter of an hour for a name node. */
  @Override
  protected Map<String, String> defaults() {
    return Map.of(
        "ipc.client.connect.max.retries", "1",
        "ipc.client.connect.retry.interval", "200",
        "ipc.client.connect.timeout", "5000",
        "ipc.client.connect.max.retries.on.timeouts", "1",
        "ipc.client.rpc-timeout.ms", "20000",
        "dfs.client.failover.max.attempts", "4",
        "dfs.client.max.block.acquire.failures", "1",
        "dfs.client.socket-timeout", "20000",
        "dfs.client.retry.window.base", "500");
  }

  /** Writers make and remove hidden folders all the time, so none is entered. */
  @Override
  protected void walk(FileSystem client, Path start, Consumer<FileStatus> found)
      throws IOException {
    for (FileStatus status : client.listStatus(start)) {
      if (!status.isDirectory() || FileNames.isHidden(status.getPath().getName())) {
        found.accept(status);
        continue;
      }
      try {
        walk(client, status.getPath(), found);
      } catch (FileNotFoundException removedJustNow) {
        // Its files are no longer the table's.
      }
    }
  }

  @Override
  protected FileVersion version(String path, FileStatus status) {
    return new FileVersion(
        path,
        status.getLen(),
        TimeUnit.MILLISECONDS.toNanos(status.getModificationTime()),
        Long.toString(((HdfsFileStatus) status).getFileId()));
  }

  @Override
  protected FSDataInputStream stream(FileSystem client, Path path, FileVersion version)
      throws IOException {
    return client.open(path);
  }

  /** A stream asks for more blocks by its path, so it may pass to a file that has taken that. */
  @Override
  protected boolean holds(FileSystem client, Path path, FileVersion version) throws IOException {
    return version.equals(version(version.path(), client.getFileStatus(path)));
  }
}
