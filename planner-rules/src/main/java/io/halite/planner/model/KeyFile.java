package io.halite.planner.model;

import io.halite.error.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The stored form of a run's {@link KeyCodes}: for each join, how many there are and then the step
 * from each to the next, as variable-length integers, all compressed.
 */
public final class KeyFile {
  private static final int MAX_NUMBER_BYTES = 10;

  private KeyFile() {}

  /** Sorts codes where they are, and gives each once. */
  public static long[] distinct(long[] codes) {
    Arrays.sort(codes);
    int count = 0;
    for (long code : codes) {
      if (count == 0 || codes[count - 1] != code) {
        codes[count++] = code;
      }
    }
    return Arrays.copyOf(codes, count);
  }

  /** Each join's codes ascend. */
  public static byte[] encode(List<long[]> joins) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ByteBuffer block = ByteBuffer.allocate(1 << 13);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream output = new DeflaterOutputStream(bytes, deflater)) {
      for (long[] codes : joins) {
        put(codes.length, block, output);
        for (int i = 0; i < codes.length; i++) {
          put(codes[i] - (i == 0 ? 0 : codes[i - 1]), block, output);
        }
      }
      output.write(block.array(), 0, block.position());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    } finally {
      deflater.end();
    }
    return bytes.toByteArray();
  }

  public static List<long[]> decode(byte[] bytes) {
    ByteBuffer numbers;
    try (InputStream input = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
      numbers = ByteBuffer.wrap(input.readAllBytes());
    } catch (IOException e) {
      throw ErrorCode.DATA_CORRUPTED.error("a run's keys cannot be decoded", e);
    }
    List<long[]> joins = new ArrayList<>();
    while (numbers.hasRemaining()) {
      long[] codes = new long[Math.toIntExact(get(numbers))];
      for (int i = 0; i < codes.length; i++) {
        codes[i] = get(numbers) + (i == 0 ? 0 : codes[i - 1]);
      }
      joins.add(codes);
    }
    return joins;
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

  private static long get(ByteBuffer numbers) {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = numbers.get();
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }
}
