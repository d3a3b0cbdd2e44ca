package io.halite.testing;

import io.halite.testing.WatchedFileSystem.Operation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/** An open file of a {@link WatchedFileSystem}. */
final class WatchedChannel extends FileChannel {
  private final WatchedFileSystem files;
  private final Path path;
  private final FileChannel real;
  private final Closeable afterClosing;

  WatchedChannel(WatchedFileSystem files, Path path, FileChannel real, Closeable afterClosing) {
    this.files = files;
    this.path = path;
    this.real = real;
    this.afterClosing = afterClosing;
  }

  private FileChannel announce(Operation operation) throws IOException {
    files.announce(operation, path);
    return real;
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    return announce(Operation.READ).read(target);
  }

  @Override
  public int read(ByteBuffer target, long position) throws IOException {
    return announce(Operation.READ).read(target, position);
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
    return announce(Operation.READ).read(targets, offset, length);
  }

  /** A write that fails leaves half of its bytes behind. */
  @Override
  public int write(ByteBuffer bytes) throws IOException {
    try {
      announce(Operation.WRITE);
    } catch (IOException failure) {
      real.write(bytes.slice(bytes.position(), bytes.remaining() / 2));
      throw failure;
    }
    return real.write(bytes);
  }

  @Override
  public int write(ByteBuffer bytes, long position) throws IOException {
    return announce(Operation.WRITE).write(bytes, position);
  }

  @Override
  public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
    return announce(Operation.WRITE).write(buffers, offset, length);
  }

  /** No test cuts the power, so none need wait for the disk. */
  @Override
  public void force(boolean metadata) throws IOException {
    announce(Operation.CHANGE);
  }

  @Override
  public FileChannel truncate(long size) throws IOException {
    announce(Operation.CHANGE).truncate(size);
    return this;
  }

  @Override
  public FileLock tryLock(long position, long size, boolean shared) throws IOException {
    return announce(Operation.LOCK).tryLock(position, size, shared);
  }

  @Override
  public FileLock lock(long position, long size, boolean shared) throws IOException {
    return announce(Operation.LOCK).lock(position, size, shared);
  }

  @Override
  public long size() throws IOException {
    return real.size();
  }

  @Override
  public long position() throws IOException {
    return real.position();
  }

  @Override
  public FileChannel position(long position) throws IOException {
    real.position(position);
    return this;
  }

  @Override
  public long transferTo(long position, long count, WritableByteChannel target) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long transferFrom(ReadableByteChannel source, long position, long count) {
    throw new UnsupportedOperationException();
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long position, long size) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected void implCloseChannel() throws IOException {
    real.close();
    afterClosing.close();
  }
}
