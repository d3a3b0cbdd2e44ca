package io.halite.engine.spill;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.memory.SpillFile;
import io.halite.engine.memory.SpillFile.Extent;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * Part of a dictionary as a hash table on disk. It never changes. Under three bytes for each value
 * stay in memory: where each page is, and a Bloom filter that spares most misses a read.
 */
public final class SpilledIds {
  private static final int VALUES_PER_PAGE = 16;
  private static final int PAGES_PER_CHUNK = 512;
  private static final int VALUES_PER_FILTER_WORD = 4;

  private final DataType type;
  private final SpillFile file;
  private final long[] filter;

  /** Each is some pages, one after another. A page is pairs of a value and its id. */
  private final Extent[] chunks;

  /** Within its chunk. */
  private final int[] pageEnds;

  /** The values are flat, distinct, and as a {@link io.halite.engine.hash.ValueIndex} has them. */
  public SpilledIds(DataType type, Vector values, int[] ids, Execution execution) {
    this.type = type;
    file = execution.scratch().file();
    filter = new long[1 + values.size() / VALUES_PER_FILTER_WORD];
    pageEnds = new int[1 + values.size() / VALUES_PER_PAGE];
    chunks = new Extent[1 + (pageEnds.length - 1) / PAGES_PER_CHUNK];
    execution.newReservation().set(8L * filter.length + 4L * pageEnds.length);
    long[] hashes = HashPartitioner.hashes(new Vector[] {values}, values.size(), 0);
    // Each page's rows as a linked list, with row numbers counted from one.
    int[] heads = new int[pageEnds.length];
    int[] next = new int[hashes.length];
    for (int row = 0; row < hashes.length; row++) {
      filter[HashPartitioner.part(hashes[row], filter.length)] |= filterBits(hashes[row]);
      int page = HashPartitioner.part(hashes[row], heads.length);
      next[row] = heads[page];
      heads[page] = row + 1;
    }
    for (int chunk = 0; chunk < chunks.length; chunk++) {
      execution.checkCancelled();
      ValueCodec pages = new ValueCodec();
      int end = Math.min(heads.length, (chunk + 1) * PAGES_PER_CHUNK);
      for (int page = chunk * PAGES_PER_CHUNK; page < end; page++) {
        for (int row = heads[page] - 1; row >= 0; row = next[row] - 1) {
          pages.add(values.get(row));
          pages.add((long) ids[row]);
        }
        pageEnds[page] = pages.length();
      }
      chunks[chunk] = file.write(pages.toBytes().array(), pages.length());
      execution.count(Execution.Counter.BYTES_SPILLED, pages.length());
    }
  }

  /** Replaces each id of -1 whose value some table has. The vector is flat and has no NULL. */
  public static void find(List<SpilledIds> tables, Vector values, int[] ids) {
    if (tables.isEmpty()) {
      return;
    }
    long[] hashes = HashPartitioner.hashes(new Vector[] {values}, values.size(), 0);
    for (SpilledIds table : tables) {
      for (int row = 0; row < hashes.length; row++) {
        long bits = filterBits(hashes[row]);
        if (ids[row] < 0
            && (table.filter[HashPartitioner.part(hashes[row], table.filter.length)] & bits)
                == bits) {
          ids[row] = table.find(ValueCodec.canonical(requireNonNull(values.get(row))), hashes[row]);
        }
      }
    }
  }

  /** Passes on batches of values and their ids. */
  public void forEach(Consumer<Batch> consumer) {
    for (Extent chunk : chunks) {
      VectorBuilder values = new VectorBuilder(type, VALUES_PER_PAGE * PAGES_PER_CHUNK);
      VectorBuilder ids = new VectorBuilder(DataType.INTEGER, VALUES_PER_PAGE * PAGES_PER_CHUNK);
      for (ByteBuffer pairs = ByteBuffer.wrap(file.read(chunk)); pairs.hasRemaining(); ) {
        values.add(ValueCodec.read(pairs));
        ids.add(ValueCodec.read(pairs));
      }
      consumer.accept(new Batch(new Vector[] {values.build(), ids.build()}, ids.size()));
    }
  }

  private int find(Object value, long hash) {
    int page = HashPartitioner.part(hash, pageEnds.length);
    int start = page % PAGES_PER_CHUNK == 0 ? 0 : pageEnds[page - 1];
    Extent extent =
        new Extent(chunks[page / PAGES_PER_CHUNK].offset() + start, pageEnds[page] - start);
    for (ByteBuffer pairs = ByteBuffer.wrap(file.read(extent)); pairs.hasRemaining(); ) {
      boolean found = value.equals(ValueCodec.read(pairs));
      if (ValueCodec.read(pairs) instanceof Long id && found) {
        return id.intValue();
      }
    }
    return -1;
  }

  /** A shift goes by the low six bits of its distance. */
  private static long filterBits(long hash) {
    return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12)) | (1L << (hash >>> 18));
  }
}
