package io.halite.spark;

import io.halite.cluster.ClusterSettings;
import io.halite.cluster.Staging;
import io.halite.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** A staging folder on any of Hadoop's file systems, a shared mount among them. */
final class HadoopStaging implements Staging {
  private static final long serialVersionUID = 1;
  private static final int BUFFER_BYTES = 1 << 16;

  /** An empty file that is there from the start of a build until its end. */
  private static final String OPEN = "open";

  private final URI folder;

  /** Spark's own wrapper compresses each one apart, which costs every task many milliseconds. */
  private final Map<String, String> settings = new HashMap<>();

  private transient @Nullable FileSystem system;

  private HadoopStaging(URI folder, Configuration hadoop) {
    this.folder = folder;
    hadoop.forEach(entry -> settings.put(entry.getKey(), entry.getValue()));
  }

  static Staging create(@Nullable String location, String name, Configuration hadoop) {
    if (location == null) {
      throw ErrorCode.WRONG_STATE.error(
          "a build on Spark needs a folder that the driver and every worker can write: SET "
              + ClusterSettings.STAGING
              + " = 'hdfs://host/tmp', or a path on a shared mount");
    }
    try {
      Path root = location.contains("://") ? new Path(location) : local(location);
      FileSystem system = unchecked(root.getFileSystem(hadoop));
      // Workers may run as another user, so the folder is as open as its owner made the root.
      FsPermission permission = system.getFileStatus(root).getPermission();
      String prefix = "halite-" + name + "-";
      for (FileStatus earlier :
          system.listStatus(root, path -> path.getName().startsWith(prefix))) {
        system.delete(earlier.getPath(), /* recursive= */ true);
      }
      Path own = new Path(root, prefix + UUID.randomUUID());
      if (!FileSystem.mkdirs(system, own, permission)
          || !system.createNewFile(new Path(own, OPEN))) {
        throw new IOException("no folder can be made in it");
      }
      return new HadoopStaging(own.toUri(), hadoop);
    } catch (IOException | RuntimeException e) {
      throw ErrorCode.IO_ERROR.error(
          "cannot use " + ClusterSettings.STAGING + " '" + location + "': " + e.getMessage(), e);
    }
  }

  /** A bare path is on this machine, as everywhere in Halite, whatever Hadoop's default is. */
  private static Path local(String location) {
    return new Path(java.nio.file.Path.of(location).toAbsolutePath().toUri());
  }

  /** Halite checks what it reads, so local files need no second file of checksums. */
  private static FileSystem unchecked(FileSystem system) {
    return system instanceof LocalFileSystem local ? local.getRaw() : system;
  }

  private synchronized FileSystem system() throws IOException {
    if (system == null) {
      Configuration hadoop = new Configuration(/* loadDefaults= */ false);
      settings.forEach(hadoop::set);
      system = unchecked(FileSystem.get(folder, hadoop));
    }
    return system;
  }

  @Override
  public OutputStream create(String name) throws IOException {
    if (!system().exists(file(OPEN))) {
      throw new IOException(
          "it is not there; " + ClusterSettings.STAGING + " must be a folder that workers share");
    }
    OutputStream output = system().create(file(name), /* overwrite= */ false, BUFFER_BYTES);
    // Making a file makes its folders, which may have been deleted just now.
    if (!system().exists(file(OPEN))) {
      output.close();
      system().delete(new Path(folder), /* recursive= */ true);
      throw new IOException("the build has ended");
    }
    return output;
  }

  @Override
  public InputStream open(String name, long position) throws IOException {
    FSDataInputStream input = system().open(file(name), BUFFER_BYTES);
    try {
      input.seek(position);
      return input;
    } catch (IOException e) {
      input.close();
      throw e;
    }
  }

  @Override
  public void delete() throws IOException {
    system().delete(file(OPEN), /* recursive= */ false);
    system().delete(new Path(folder), /* recursive= */ true);
  }

  private Path file(String name) {
    return new Path(new Path(folder), name);
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
