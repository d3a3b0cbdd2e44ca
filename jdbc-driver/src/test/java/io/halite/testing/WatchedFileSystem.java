package io.halite.testing;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file system, with a watcher that hears of each operation first and may fail it. */
public final class WatchedFileSystem extends FileSystem {
  /** What an operation needs from the disk. */
  public enum Operation {
    READ,
    /** Asks whether writing is allowed. */
    PERMISSION,
    LOCK,
    /** Takes space. */
    WRITE,
    /** Renames, removes or syncs. */
    CHANGE;

    public boolean changesTheDisk() {
      return this == WRITE || this == CHANGE;
    }
  }

  /** Called on the thread of the operation. */
  public interface Watcher {
    Watcher NONE = (operation, path) -> {};

    void before(Operation operation, Path path) throws IOException;

    /** Before a file or folder is deleted, renamed or replaced. */
    default void beforeRemoving(Path path) throws IOException {}

    /** After a file is opened. Gives what to do once it is closed. */
    default Closeable opened(Path path, Set<? extends OpenOption> options) {
      return () -> {};
    }
  }

  private final FileSystem real;
  private final WatchedProvider provider;
  private volatile Watcher watcher = Watcher.NONE;

  /** Over the disk. */
  public WatchedFileSystem() {
    this(FileSystems.getDefault());
  }

  public WatchedFileSystem(FileSystem real) {
    this.real = real;
    provider = new WatchedProvider(this, real.provider());
  }

  Watcher watcher() {
    return watcher;
  }

  public void watch(Watcher next) {
    watcher = next;
  }

  /** The same file, reached through this file system. */
  public Path wrap(Path path) {
    return (Path)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Path.class}, new WatchedPath(path));
  }

  static Path unwrap(Path path) {
    return Proxy.isProxyClass(path.getClass())
        ? ((WatchedPath) Proxy.getInvocationHandler(path)).path
        : path;
  }

  /** Tells the watcher, and gives the real path. */
  Path announce(Operation operation, Path path) throws IOException {
    watcher.before(operation, unwrap(path));
    return unwrap(path);
  }

  /** A real path whose arguments and results cross between the two file systems. */
  private final class WatchedPath implements InvocationHandler {
    private final Path path;

    WatchedPath(Path path) {
      this.path = path;
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments)
        throws Throwable {
      if (method.getName().equals("getFileSystem")) {
        return WatchedFileSystem.this;
      } else if (method.getName().equals("toFile") || method.getName().equals("iterator")) {
        return InvocationHandler.invokeDefault(self, method);
      } else if (method.getName().equals("equals")
          && !(arguments != null
              && arguments[0] instanceof Path other
              && other.getFileSystem().equals(WatchedFileSystem.this))) {
        return false;
      }
      Object[] plain = arguments == null ? new Object[0] : arguments;
      Arrays.setAll(plain, i -> plain[i] instanceof Path other ? unwrap(other) : plain[i]);
      try {
        Object result = method.invoke(path, plain);
        return result instanceof Path other ? wrap(other) : result;
      } catch (InvocationTargetException thrown) {
        throw thrown.getTargetException();
      }
    }
  }

  @Override
  public FileSystemProvider provider() {
    return provider;
  }

  @Override
  public Path getPath(String first, String... more) {
    return wrap(real.getPath(first, more));
  }

  @Override
  public PathMatcher getPathMatcher(String pattern) {
    PathMatcher matcher = real.getPathMatcher(pattern);
    return path -> matcher.matches(unwrap(path));
  }

  @Override
  public String getSeparator() {
    return real.getSeparator();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return real.supportedFileAttributeViews();
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    throw new UnsupportedOperationException();
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    throw new UnsupportedOperationException();
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException();
  }
}
