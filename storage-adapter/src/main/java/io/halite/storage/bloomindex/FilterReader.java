package io.halite.storage.bloomindex;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.BloomIndex.Filter;
import io.halite.segment.DataFile;
import io.halite.storage.bloom.BlockProbe;
import io.halite.storage.file.BlockChecksums;
import io.halite.storage.file.RangedFile;
import java.util.HashMap;
import java.util.Map;

/** One scan's reading of filters. It fetches only the pieces that its hashes fall in. */
final class FilterReader implements AutoCloseable {
  private static final int PIECE_BYTES = BlockChecksums.BLOCK_BYTES;

  private final BloomIndexes indexes;
  private final BlockProbe probe = new BlockProbe();
  private final Map<String, RangedFile> open = new HashMap<>();

  FilterReader(BloomIndexes indexes) {
    this.indexes = indexes;
  }

  /**
   * A filter that cannot be read may hold anything, and its file is not asked again.
   *
   * @param hashes in unsigned order, which is that of their blocks
   */
  boolean mayHoldAny(DataFile file, Filter filter, long[] hashes) {
    long current = -1;
    byte[] piece = {};
    try {
      for (long hash : hashes) {
        long position = filter.offset() + BlockProbe.offset(hash, filter.bytes());
        if (position / PIECE_BYTES != current) {
          current = position / PIECE_BYTES;
          piece = piece(file, current);
        }
        if (probe.mayHold(piece, (int) (position % PIECE_BYTES), hash)) {
          return true;
        }
      }
      return false;
    } catch (HaliteException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
      indexes.files.mark(file, /* intact= */ false);
      return true;
    }
  }

  @Override
  public void close() {
    open.values().forEach(RangedFile::close);
  }

  private byte[] piece(DataFile file, long number) {
    BloomIndexes.Piece key = new BloomIndexes.Piece(file.path(), number);
    byte[] piece = indexes.pieces.entries().getIfPresent(key);
    if (piece == null) {
      long start = number * PIECE_BYTES;
      piece =
          open.computeIfAbsent(file.path(), path -> RangedFile.open(indexes.files.folder(), file))
              .read(start, (int) Math.min(PIECE_BYTES, file.bytes() - start));
      indexes.pieces.entries().put(key, piece);
    }
    return piece;
  }
}
