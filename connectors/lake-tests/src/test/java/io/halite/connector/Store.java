package io.halite.connector;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.TransientApiMetadata;

/** Somewhere to keep files. A server runs in this JVM, on loopback, from its first use on. */
enum Store {
  LOCAL {
    @Override
    String url(String path) {
      return "file:" + SCRATCH.get().resolve("local").resolve(path);
    }

    @Override
    void put(String path, byte[] bytes) throws IOException {
      Path file = SCRATCH.get().resolve("local").resolve(path);
      Files.createDirectories(file.getParent());
      Files.write(file, bytes);
    }

    @Override
    void delete(String path) throws IOException {
      Files.delete(SCRATCH.get().resolve("local").resolve(path));
    }
  },

  HDFS {
    @Override
    String url(String path) {
      return "hdfs://127.0.0.1:" + CLUSTER.get().getUri().getPort() + "/" + path;
    }

    @Override
    void put(String path, byte[] bytes) throws IOException {
      try (OutputStream file = CLUSTER.get().create(new org.apache.hadoop.fs.Path("/" + path))) {
        file.write(bytes);
      }
    }

    @Override
    void delete(String path) throws IOException {
      CLUSTER.get().delete(new org.apache.hadoop.fs.Path("/" + path), true);
    }
  },

  S3 {
    @Override
    String url(String path) {
      BLOBS.get().containerExists(BUCKET);
      return "s3a://" + BUCKET + "/" + path;
    }

    @Override
    void put(String path, byte[] bytes) {
      BLOBS.get().putBlob(BUCKET, BLOBS.get().blobBuilder(path).payload(bytes).build());
    }

    @Override
    void delete(String path) {
      BLOBS.get().removeBlob(BUCKET, path);
    }
  };

  /** Under the build's folder, since the servers outlive any one test. */
  static final Supplier<Path> SCRATCH =
      once(
          () ->
              Files.createTempDirectory(Files.createDirectories(Path.of("target")), "lake")
                  .toAbsolutePath());

  private static final String BUCKET = "lake";
  private static final Supplier<FileSystem> CLUSTER = once(Store::startHdfs);
  private static final Supplier<BlobStore> BLOBS = once(Store::startS3);

  abstract String url(String path);

  abstract void put(String path, byte[] bytes) throws IOException;

  abstract void delete(String path) throws IOException;

  void put(String path, String text) throws IOException {
    put(path, text.getBytes(StandardCharsets.UTF_8));
  }

  void put(String path, Path file) throws IOException {
    put(path, Files.readAllBytes(file));
  }

  /** Holds a port of loopback's on which nothing listens. */
  static Socket deadPort() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return socket;
  }

  static <T> Supplier<T> once(Callable<T> start) {
    return Suppliers.memoize(
        () -> {
          try {
            return start.call();
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        });
  }

  /** The minicluster gives each of its servers a free port of 127.0.0.1. */
  private static FileSystem startHdfs() throws IOException {
    Configuration settings = new HdfsConfiguration();
    // Small blocks, so that a read crosses several.
    settings.setLong("dfs.namenode.fs-limits.min-block-size", 0);
    settings.setLong("dfs.blocksize", 256 << 10);
    return new MiniDFSCluster.Builder(settings, SCRATCH.get().resolve("hdfs").toFile())
        .build()
        .getFileSystem();
  }

  private static BlobStore startS3() throws Exception {
    BlobStore blobs =
        ContextBuilder.newBuilder(new TransientApiMetadata())
            .build(BlobStoreContext.class)
            .getBlobStore();
    blobs.createContainerInLocation(null, BUCKET);
    S3Proxy server =
        S3Proxy.builder()
            .blobStore(blobs)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, "test-key", "test-secret")
            .ignoreUnknownHeaders(true)
            .build();
    server.start();
    System.setProperty("test.s3.port", Integer.toString(server.getPort()));
    return blobs;
  }
}
