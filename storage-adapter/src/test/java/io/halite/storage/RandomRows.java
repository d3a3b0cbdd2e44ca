package io.halite.storage;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.Interval;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Seeded values of any type, and batches of them. */
final class RandomRows {
  private static final double[] ODD_DOUBLES = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY};

  private RandomRows() {}

  static List<Column> columns(List<DataType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Column("c" + i, types.get(i)))
        .toList();
  }

  /** One of about {@code distinct} values of a flat type. */
  static Object value(DataType type, int distinct, Random choice) {
    Random random = new Random(choice.nextInt(distinct) * 0x9E3779B97F4A7C15L);
    return switch (type.kind()) {
      case BOOLEAN -> (long) random.nextInt(2);
      case TINYINT -> (long) (byte) random.nextInt();
      case SMALLINT, DATE -> (long) (short) random.nextInt();
      case INTEGER -> (long) random.nextInt();
      case BIGINT -> random.nextLong() >> random.nextInt(8);
      case FLOAT -> (double) random.nextFloat();
      case DOUBLE ->
          random.nextInt(20) == 0 ? ODD_DOUBLES[random.nextInt(4)] : random.nextGaussian();
      case DECIMAL ->
          Values.unscaled(
              new BigInteger(1 + random.nextInt(type.precision() * 3), random)
                  .multiply(BigInteger.valueOf(random.nextInt(3) - 1L)));
      case VARCHAR ->
          List.of("", "a", "\uFFEE", "😀").get(random.nextInt(4)) + random.nextInt(9999);
      case VARBINARY -> new Bytes(BigInteger.valueOf(random.nextInt()).toByteArray());
      case TIME -> random.nextLong(86_400_000_000L);
      case TIMESTAMP, TIMESTAMP_TZ -> random.nextLong() >> 12;
      case INTERVAL -> new Interval(random.nextInt(), random.nextInt(), random.nextLong());
      case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException("not flat: " + type);
    };
  }

  private static Object value(DataType type, int distinct, double nullShare, Random random) {
    if (random.nextDouble() < nullShare) {
      return null;
    }
    if (!type.isNested()) {
      return value(type, distinct, random);
    }
    List<Object> members = new ArrayList<>();
    Set<Object> keys = new HashSet<>();
    int count = type.isRepeated() ? random.nextInt(4) : type.members().size();
    for (int i = 0; i < count; i++) {
      if (type.kind() != TypeKind.MAP) {
        DataType member = type.members().get(type.isRepeated() ? 0 : i).type();
        members.add(value(member, distinct, nullShare, random));
        continue;
      }
      Object key = value(type.key(), distinct, random);
      if (keys.add(key)) {
        members.add(Arrays.asList(key, value(type.value(), distinct, nullShare, random)));
      }
    }
    return members;
  }

  static List<List<Object>> rows(
      List<DataType> types, int count, int distinct, double nullShare, Random random) {
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<Object> row = new ArrayList<>();
      for (DataType type : types) {
        row.add(value(type, distinct, nullShare, random));
      }
      rows.add(row);
    }
    return rows;
  }

  /** If {@code coded}, each column is codes into a dictionary that has repeats. */
  static Batch batch(List<DataType> types, List<List<Object>> rows, boolean coded) {
    Vector[] vectors = new Vector[types.size()];
    for (int i = 0; i < vectors.length; i++) {
      VectorBuilder builder = new VectorBuilder(types.get(i), rows.size());
      for (List<Object> row : rows) {
        builder.add(row.get(i));
      }
      vectors[i] =
          coded
              ? new DictionaryVector(
                  IntStream.range(0, rows.size()).toArray(), builder.build(), rows.size())
              : builder.build();
    }
    return new Batch(vectors, rows.size());
  }

  static ValueSet valueSet(DataType type, int distinct, Random random) {
    ValueSet set = ValueSet.NONE.withNull(random.nextInt(4) == 0);
    for (int left = random.nextInt(5); left >= 0; left--) {
      Object low = value(type, distinct, random);
      Object high = value(type, distinct, random);
      set =
          set.union(
              random.nextBoolean()
                  ? ValueSet.of(List.of(low))
                  : ValueSet.range(low, random.nextBoolean(), high, random.nextBoolean()));
    }
    return random.nextInt(4) == 0 ? set.complement() : set;
  }
}
