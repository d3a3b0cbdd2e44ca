package io.halite.testing;

import static io.halite.testing.WatchedFileSystem.unwrap;

import com.google.common.collect.Iterators;
import io.halite.testing.WatchedFileSystem.Operation;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The operations of a {@link WatchedFileSystem}. */
final class WatchedProvider extends FileSystemProvider {
  private final WatchedFileSystem files;
  private final FileSystemProvider real;

  WatchedProvider(WatchedFileSystem files, FileSystemProvider real) {
    this.files = files;
    this.real = real;
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    boolean writing =
        options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND);
    Operation operation =
        !writing
            ? Operation.READ
            : Files.exists(unwrap(path)) ? Operation.PERMISSION : Operation.WRITE;
    FileChannel channel = real.newFileChannel(files.announce(operation, path), options, attributes);
    return new WatchedChannel(files, path, channel, files.watcher().opened(unwrap(path), options));
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options, attributes);
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path directory, DirectoryStream.Filter<? super Path> filter) throws IOException {
    DirectoryStream<Path> entries =
        real.newDirectoryStream(
            files.announce(Operation.READ, directory), path -> filter.accept(files.wrap(path)));
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return Iterators.transform(entries.iterator(), files::wrap);
      }

      @Override
      public void close() throws IOException {
        entries.close();
      }
    };
  }

  @Override
  public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
    real.createDirectory(files.announce(Operation.WRITE, directory), attributes);
  }

  @Override
  public void delete(Path path) throws IOException {
    files.watcher().beforeRemoving(unwrap(path));
    real.delete(files.announce(Operation.CHANGE, path));
  }

  @Override
  public void copy(Path from, Path to, CopyOption... options) throws IOException {
    real.copy(unwrap(from), files.announce(Operation.WRITE, to), options);
  }

  @Override
  public void move(Path from, Path to, CopyOption... options) throws IOException {
    files.watcher().beforeRemoving(unwrap(from));
    files.watcher().beforeRemoving(unwrap(to));
    real.move(unwrap(from), files.announce(Operation.CHANGE, to), options);
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    boolean writing = List.of(modes).contains(AccessMode.WRITE);
    real.checkAccess(files.announce(writing ? Operation.PERMISSION : Operation.READ, path), modes);
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    return real.readAttributes(files.announce(Operation.READ, path), type, options);
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    return real.readAttributes(files.announce(Operation.READ, path), names, options);
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options)
      throws IOException {
    real.setAttribute(files.announce(Operation.CHANGE, path), name, value, options);
  }

  @Override
  public <V extends FileAttributeView> V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return real.getFileAttributeView(unwrap(path), type, options);
  }

  @Override
  public boolean isSameFile(Path first, Path second) throws IOException {
    return real.isSameFile(unwrap(first), unwrap(second));
  }

  @Override
  public boolean isHidden(Path path) throws IOException {
    return real.isHidden(unwrap(path));
  }

  @Override
  public FileStore getFileStore(Path path) throws IOException {
    return real.getFileStore(unwrap(path));
  }

  @Override
  public String getScheme() {
    return "watched";
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Path getPath(URI uri) {
    throw new UnsupportedOperationException();
  }
}
