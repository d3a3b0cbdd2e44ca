package io.halite.connector.s3;

import io.halite.connector.hadoop.HadoopStore;
import io.halite.table.FileVersion;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.OpenFileOptions;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.RemoteFileChangedException;
import org.apache.hadoop.fs.s3a.S3AFileStatus;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.hadoop.util.functional.RemoteIterators;

/** S3. An object's version is its ETag, which each request for its bytes names. */
public final class S3Store extends HadoopStore {
  @Override
  public String name() {
    return "s3";
  }

  /**
   * Hadoop's own retry for minutes, or for a day after status 503, and read ahead where Halite
   * already does. The SDK's retries would multiply those of S3A, which also cover a broken
   * download.
   */
  @Override
  protected Map<String, String> defaults() {
    return Map.of(
        "fs.s3a.attempts.maximum", "0",
        "fs.s3a.retry.limit", "1",
        "fs.s3a.retry.interval", "200ms",
        "fs.s3a.retry.throttle.limit", "6",
        "fs.s3a.connection.establish.timeout", "15s",
        "fs.s3a.connection.timeout", "15s",
        "fs.s3a.input.stream.type", "classic");
  }

  /** Metastores and Iceberg's metadata often spell the scheme s3. */
  @Override
  protected Path path(String url) {
    return super.path("s3a" + url.substring(url.indexOf(':')));
  }

  /** One request gives a page of keys, whatever their folders. */
  @Override
  protected void walk(FileSystem client, Path start, Consumer<FileStatus> found)
      throws IOException {
    RemoteIterators.foreach(client.listFiles(start, /* recursive= */ true), found::accept);
  }

  /** A listing and an object's header give its time in different units, so that is left out. */
  @Override
  protected FileVersion version(String path, FileStatus status) {
    String tag = ((EtagSource) status).getEtag();
    if (tag == null || tag.isEmpty()) {
      throw new IllegalStateException("the store gives no ETag, so no change could be seen");
    }
    return new FileVersion(path, status.getLen(), 0, tag);
  }

  @Override
  protected FSDataInputStream stream(FileSystem client, Path path, FileVersion version)
      throws IOException {
    return FutureIO.awaitFuture(
        client
            .openFile(path)
            .withFileStatus(
                new S3AFileStatus(version.size(), 0, path, 0, null, version.contentCheck(), null))
            .opt(
                OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY,
                OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
            .build());
  }

  @Override
  protected boolean holds(FileSystem client, Path path, FileVersion version) {
    return true;
  }

  @Override
  protected boolean showsChange(IOException failure) {
    return failure instanceof RemoteFileChangedException || super.showsChange(failure);
  }
}
