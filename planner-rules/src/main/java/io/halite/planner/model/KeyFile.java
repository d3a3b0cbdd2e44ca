package io.halite.planner.model;

import io.halite.engine.exec.Execution;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.LongVector;
import io.halite.error.ErrorCode;
import io.halite.segment.DataFile;
import io.halite.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The stored form of a run's {@link KeyCodes}: for each join, how many there are and then the step
 * from each to the next, as variable-length integers, all compressed.
 */
public final class KeyFile {
  private static final int MAX_NUMBER_BYTES = 10;
  private static final int BLOCK_BYTES = 1 << 13;

  private KeyFile() {}

  /** Takes each join's codes as one ascending column, and closes the stream. */
  public static void write(List<Rows> joins, OutputStream file) throws IOException {
    ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (file;
        OutputStream output = new DeflaterOutputStream(file, deflater, BLOCK_BYTES)) {
      for (Rows codes : joins) {
        put(codes.rowCount(), block, output);
        long previous = 0;
        for (int number = 0; number < codes.batchCount(); number++) {
          LongVector batch = (LongVector) codes.batch(number).column(0).flatten();
          for (int i = 0; i < batch.size(); i++) {
            put(batch.values()[i] - previous, block, output);
            previous = batch.values()[i];
          }
        }
      }
      output.write(block.array(), 0, block.position());
    } finally {
      deflater.end();
    }
  }

  /** Passes on the codes a batch at a time, each with the number of its join. */
  public static void read(DataFile keys, Storage storage, ObjIntConsumer<long[]> consumer) {
    storage.writtenFiles().stream(
        keys,
        file -> {
          try (InputStream input = new InflaterInputStream(file)) {
            ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).flip();
            for (int join = 0; join < keys.bounds().size(); join++) {
              long previous = 0;
              for (long left = get(block, input); left > 0; left -= Execution.DEFAULT_BATCH_SIZE) {
                long[] codes = new long[(int) Math.min(left, Execution.DEFAULT_BATCH_SIZE)];
                for (int i = 0; i < codes.length; i++) {
                  previous += get(block, input);
                  codes[i] = previous;
                }
                consumer.accept(codes, join);
              }
            }
          }
        });
  }

  private static void put(long number, ByteBuffer block, OutputStream output) throws IOException {
    if (block.remaining() < MAX_NUMBER_BYTES) {
      output.write(block.array(), block.arrayOffset(), block.position());
      block.clear();
    }
    long rest = number;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      block.put((byte) (rest | 0x80));
    }
    block.put((byte) rest);
  }

  private static long get(ByteBuffer block, InputStream input) throws IOException {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      if (!block.hasRemaining()) {
        block.clear().limit(input.readNBytes(block.array(), block.arrayOffset(), BLOCK_BYTES));
        if (!block.hasRemaining()) {
          throw ErrorCode.DATA_CORRUPTED.error("a run's keys are cut short");
        }
      }
      byte next = block.get();
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }
}
