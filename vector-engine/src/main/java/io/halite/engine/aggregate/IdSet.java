package io.halite.engine.aggregate;

import com.google.common.primitives.UnsignedInts;
import io.halite.type.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.FastAggregation;
import org.roaringbitmap.IntConsumer;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/**
 * One group's ids. Single ids and stored bitmaps wait, and join the set many at a time, since
 * inserting one id moves its neighbours and each union recounts every container. A set that was
 * given just one stored bitmap never reads past its header.
 */
final class IdSet {
  private static final int MIN_WAITING_IDS = 256;
  private static final int MAX_WAITING_BYTES = 4 << 20;
  private static final int MAX_WAITING_STATES = 1024;

  /** Fewer ids than this are sorted sooner than they are spread over 8 KB containers. */
  private static final int FEW_IDS = 2048;

  /** For the same reason, a bitmap with fewer ids to a container is added an id at a time. */
  private static final int SPARSE_CONTAINER = 32;

  private static final int OBJECT_BYTES = 64;
  private static final int[] NO_IDS = {};

  private @Nullable RoaringBitmap bitmap;
  private int[] ids = NO_IDS;
  private int idCount;
  private int idLimit = MIN_WAITING_IDS;
  private List<Bytes> states = List.of();
  private long stateBytes;

  void add(int id) {
    if (idCount == ids.length) {
      if (idCount >= idLimit) {
        takeIds();
      } else {
        ids = Arrays.copyOf(ids, Math.max(4, 2 * idCount));
      }
    }
    ids[idCount++] = id;
  }

  void add(Bytes state) {
    if (states.isEmpty()) {
      states = new ArrayList<>(2);
    }
    states.add(state);
    stateBytes += state.array().length;
    if (states.size() > 1
        && (stateBytes >= Math.max(MAX_WAITING_BYTES, 2L * idLimit)
            || states.size() >= Math.max(MAX_WAITING_STATES, idLimit / SPARSE_CONTAINER))) {
      takeStates();
    }
  }

  void add(IdSet other) {
    other.states.forEach(this::add);
    for (int i = 0; i < other.idCount; i++) {
      add(other.ids[i]);
    }
    if (other.bitmap != null) {
      include(other.bitmap.clone());
    }
  }

  /** About how much heap it takes. */
  long bytes() {
    long held =
        bitmap == null ? 0 : 2L * idLimit + (long) OBJECT_BYTES * bitmap.getContainerCount();
    return OBJECT_BYTES * (1L + states.size()) + stateBytes + 4L * ids.length + held;
  }

  long count() {
    return isOneState()
        ? new ImmutableRoaringBitmap(ByteBuffer.wrap(states.get(0).array())).getLongCardinality()
        : bitmap().getLongCardinality();
  }

  /** In Roaring's portable format. */
  Bytes state() {
    if (isOneState()) {
      return states.get(0);
    }
    RoaringBitmap all = bitmap();
    all.runOptimize();
    ByteBuffer buffer = ByteBuffer.allocate(all.serializedSizeInBytes());
    all.serialize(buffer);
    return new Bytes(buffer.array());
  }

  /** The caller must not change it. */
  RoaringBitmap bitmap() {
    takeStates();
    takeIds();
    ids = NO_IDS;
    return bitmap == null ? new RoaringBitmap() : bitmap;
  }

  private boolean isOneState() {
    return bitmap == null && idCount == 0 && states.size() == 1;
  }

  private void takeIds() {
    if (idCount > 0) {
      int[] waiting = Arrays.copyOf(ids, idCount);
      idCount = 0;
      if (waiting.length < FEW_IDS || areSparse(waiting)) {
        UnsignedInts.sort(waiting);
        include(RoaringBitmap.bitmapOf(waiting));
      } else {
        include(RoaringBitmap.bitmapOfUnordered(waiting));
      }
    }
  }

  private static boolean areSparse(int[] ids) {
    BitSet containers = new BitSet();
    for (int id : ids) {
      containers.set(id >>> Short.SIZE);
    }
    return ids.length < SPARSE_CONTAINER * containers.cardinality();
  }

  private void takeStates() {
    RoaringBitmap crowded = CrowdedUnion.of(states, stateBytes);
    if (crowded != null) {
      include(crowded);
    } else {
      readStates();
    }
    states = List.of();
    stateBytes = 0;
  }

  private void readStates() {
    List<RoaringBitmap> dense = new ArrayList<>(states.size());
    for (Bytes state : states) {
      RoaringBitmap stored = read(state);
      if (stored.getLongCardinality() < (long) SPARSE_CONTAINER * stored.getContainerCount()) {
        stored.forEach((IntConsumer) this::add);
      } else {
        dense.add(stored);
      }
    }
    if (!dense.isEmpty()) {
      include(dense.size() == 1 ? dense.get(0) : FastAggregation.or(dense.iterator()));
    }
  }

  /** What waits may grow as large as the set, so that a union's cost is spread over as much. */
  private void include(RoaringBitmap owned) {
    if (bitmap == null) {
      bitmap = owned;
    } else {
      bitmap.or(owned);
    }
    idLimit = Math.max(MIN_WAITING_IDS, bitmap.getSizeInBytes() / 2);
  }

  private static RoaringBitmap read(Bytes state) {
    RoaringBitmap stored = new RoaringBitmap();
    try {
      stored.deserialize(ByteBuffer.wrap(state.array()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return stored;
  }
}
