package io.halite.connector.iceberg;

import io.halite.error.ErrorCode;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.SourceFiles;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Lets the library read through Halite's stores, so that a local table needs no Hadoop. */
final class SourceIo implements FileIO {
  private static final long serialVersionUID = 1;

  private final transient SourceFiles files;
  private final transient Consumer<String> guard;

  /** One delete file may apply to thousands of data files. */
  private final transient Set<String> passed = ConcurrentHashMap.newKeySet();

  SourceIo(SourceFiles files, ExternalTable table) {
    this.files = files;
    guard = files.guard(table);
  }

  /** Iceberg never gives a file's name to other bytes. */
  static SourceFile file(String location, long size) {
    return new SourceFile(Locations.ofHadoop(location), FileVersion.writtenOnce("", size));
  }

  /** Refuses a location, as Iceberg writes it, that is outside the table's roots. */
  void check(String location) {
    if (!passed.contains(location)) {
      guard.accept(Locations.ofHadoop(location));
      passed.add(location);
    }
  }

  /** The same, for a data file and its delete files. */
  void check(DataDetails file) {
    guard.accept(file.stored().location());
    file.deletes().forEach(delete -> check(delete.location()));
  }

  /** The file that is there now, if any. */
  @Nullable SourceFile find(String location) {
    check(location);
    return files.find(Locations.ofHadoop(location));
  }

  List<String> names(String folder) {
    check(folder);
    return files.names(folder);
  }

  InputFile input(SourceFile file) {
    guard.accept(file.location());
    return new Input(files, file);
  }

  @Override
  public InputFile newInputFile(String location) {
    SourceFile file = find(location);
    if (file == null) {
      throw ErrorCode.DATA_CORRUPTED.error(Locations.ofHadoop(location) + " is missing");
    }
    return input(file);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return length > 0 ? input(file(location, length)) : newInputFile(location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw new UnsupportedOperationException("Halite only reads Iceberg tables");
  }

  @Override
  public void deleteFile(String location) {
    throw new UnsupportedOperationException("Halite only reads Iceberg tables");
  }

  private record Input(SourceFiles files, SourceFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.version().size();
    }

    @Override
    public SeekableInputStream newStream() {
      return new Bytes(files.open(file));
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return true;
    }
  }

  /** Avro reads a byte at a time. */
  private static final class Bytes extends SeekableInputStream {
    private final RangedFile file;
    private final ByteBuffer buffer = ByteBuffer.allocate(32 << 10).limit(0);
    private long bufferStart;

    Bytes(RangedFile file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return bufferStart + buffer.position();
    }

    @Override
    public void seek(long position) {
      bufferStart = position;
      buffer.position(0).limit(0);
    }

    @Override
    public int read() {
      return fill() ? buffer.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      if (length > 0 && !fill()) {
        return -1;
      }
      int count = Math.min(length, buffer.remaining());
      buffer.get(target, offset, count);
      return count;
    }

    @Override
    public void close() {
      file.close();
    }

    private boolean fill() {
      if (!buffer.hasRemaining() && getPos() < file.size()) {
        bufferStart = getPos();
        buffer.clear().limit((int) Math.min(buffer.capacity(), file.size() - bufferStart));
        file.read(bufferStart, buffer);
        buffer.flip();
      }
      return buffer.hasRemaining();
    }
  }
}
