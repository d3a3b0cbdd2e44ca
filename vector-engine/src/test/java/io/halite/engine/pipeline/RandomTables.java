package io.halite.engine.pipeline;

import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.TextVectors;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded tables with awkward values, in every kind of vector. */
final class RandomTables {
  static final DataType WIDE = DataType.decimal(38, 2);
  static final List<DataType> TYPES =
      List.of(
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.VARCHAR,
          WIDE,
          DataType.array(DataType.INTEGER));

  private static final List<Object> LONGS = List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L);
  private static final List<Object> DOUBLES =
      List.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY);
  private static final List<Object> TEXTS = List.of("", "\uFFFF", "\uD83D\uDE00", "é");

  private final Random random;

  RandomTables(long seed) {
    random = new Random(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean flip() {
    return random.nextBoolean();
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  List<DataType> types(int count) {
    List<DataType> types = new ArrayList<>();
    while (types.size() < count) {
      types.add(pick(TYPES));
    }
    return types;
  }

  /** Each column has about {@code distinct} values. Some share dictionaries and codes. */
  Plan table(List<DataType> types, int rows, int distinct) {
    int entries = 2 * distinct;
    Vector[] dictionaries = new Vector[types.size()];
    int[] styles = random.ints(types.size(), 0, 4).toArray();
    List<Batch> batches = new ArrayList<>();
    int left = rows;
    while (left > 0) {
      int size = 1 + below(Math.min(left, 8 + rows / 3));
      int[] shared = random.ints(size + 1, 0, entries).toArray();
      Vector[] columns = new Vector[types.size()];
      for (int i = 0; i < columns.length; i++) {
        DataType type = types.get(i);
        if (dictionaries[i] == null || below(10) == 0) {
          dictionaries[i] = flat(type, entries, distinct);
        }
        columns[i] =
            switch (below(8) == 0 ? below(5) : styles[i]) {
              case 0 -> perhapsAsBytes(type, flat(type, size, distinct));
              case 1 ->
                  new DictionaryVector(
                      random.ints(size, 0, entries).toArray(), dictionaries[i], size);
              case 2, 3 -> new DictionaryVector(shared, dictionaries[i], size);
              default -> VectorBuilder.constant(type, value(type, distinct), size);
            };
      }
      batches.add(new Batch(columns, size));
      left -= size;
    }
    return new MemorySource(types, batches).scan();
  }

  private Vector perhapsAsBytes(DataType type, Vector flat) {
    if (!type.equals(DataType.VARCHAR) || flip()) {
      return flat;
    }
    return TextVectors.of(flat);
  }

  private Vector flat(DataType type, int size, int distinct) {
    VectorBuilder values = new VectorBuilder(type, size + 2);
    boolean nullable = flip();
    for (int i = 0; i < size; i++) {
      values.add(nullable && below(6) == 0 ? null : value(type, distinct));
    }
    Vector vector = values.build();
    if (vector instanceof LongVector longs) {
      // What lies under a NULL must not matter.
      Arrays.setAll(
          longs.values(), i -> i < size && !longs.isNull(i) ? longs.values()[i] : below(4));
    }
    return vector;
  }

  private Object value(DataType type, int distinct) {
    int n = below(distinct);
    boolean edge = below(12) == 0;
    return switch (type.kind()) {
      case BIGINT -> edge ? pick(LONGS) : (Object) (n * 1_000_003L);
      case DOUBLE -> edge ? pick(DOUBLES) : (Object) (n / 4.0 - 1);
      case VARCHAR -> edge ? pick(TEXTS) : "v" + n;
      case DECIMAL -> Values.unscaled(BigInteger.valueOf(n - 2L).shiftLeft(edge ? 70 : 1));
      case ARRAY -> edge ? Arrays.asList(1L, null) : List.of(n / 2L, n % 2L);
      default -> n - 2L;
    };
  }
}
