package io.halite.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Merges states that belong to one group and do not fit in memory together. On disk, the state of a
 * {@link Divisible} function is spread over many rows, in which the other states are NULL.
 */
final class LargeGroup {
  private static final int PIECE_BYTES = 32 << 10;

  private final Groups merging;
  private final List<DataType> types;
  private final int keyCount;

  /** The columns that hold divisible states, with their functions. */
  private final Map<Integer, Divisible> divisible = new LinkedHashMap<>();

  LargeGroup(Groups groups) {
    merging = groups.merging();
    types = groups.stateTypes();
    keyCount = groups.keys().size();
    for (int i = 0; i < groups.calls().size(); i++) {
      if (groups.calls().get(i).function() instanceof Divisible function) {
        divisible.put(keyCount + i, function);
      }
    }
  }

  /** Passes on rows of keys and states, with each large divisible state in pieces. */
  void divide(Batch states, Consumer<Batch> consumer) {
    Vector[] rest = states.columns().clone();
    divisible.forEach(
        (column, function) -> {
          VectorBuilder small = new VectorBuilder(types.get(column), states.size());
          for (int row = 0; row < states.size(); row++) {
            Object state = states.column(column).get(row);
            if (state instanceof Bytes bytes && bytes.array().length > PIECE_BYTES) {
              Batch whole = states.slice(row, row + 1);
              cut(bytes, function, piece -> consumer.accept(withOnly(whole, column, piece)));
              small.add(null);
            } else {
              small.add(state);
            }
          }
          rest[column] = small.build();
        });
    consumer.accept(new Batch(rest, states.size()));
  }

  private static void cut(Bytes state, Divisible function, Consumer<Bytes> pieces) {
    ByteBuffer rows = ByteBuffer.wrap(state.array());
    while (rows.hasRemaining()) {
      int start = rows.position();
      while (rows.hasRemaining() && rows.position() - start < PIECE_BYTES) {
        function.skipRow(rows);
      }
      pieces.accept(new Bytes(Arrays.copyOfRange(state.array(), start, rows.position())));
    }
  }

  /** One row's keys, with this state and no other. */
  private Batch withOnly(Batch row, int column, Bytes state) {
    Vector[] columns = row.columns().clone();
    for (int i = keyCount; i < columns.length; i++) {
      columns[i] = VectorBuilder.constant(types.get(i), i == column ? state : null, 1).flatten();
    }
    return new Batch(columns, 1);
  }

  /** The group's keys and results, given all the rows that {@link #divide} made of it. */
  Batch results(Rows states, Execution execution) {
    Vector[] columns = states.batch(0).slice(0, 1).columns().clone();
    int[] others =
        IntStream.range(keyCount, types.size()).filter(i -> !divisible.containsKey(i)).toArray();
    List<AggregateCall> calls =
        Arrays.stream(others).mapToObj(i -> merging.calls().get(i - keyCount)).toList();
    Batch merged = aggregate(states, calls, execution);
    for (int i = 0; i < others.length; i++) {
      columns[others[i]] = merged.column(i);
    }
    divisible.forEach(
        (column, function) ->
            columns[column] = function.resultOfPieces(pieces(states, column), execution));
    return new Batch(columns, 1);
  }

  private static Iterable<Bytes> pieces(Rows states, int column) {
    return () ->
        IntStream.range(0, states.batchCount())
            .mapToObj(number -> states.batch(number).column(column))
            .flatMap(
                values ->
                    IntStream.range(0, values.size())
                        .filter(row -> !values.isNull(row))
                        .mapToObj(row -> (Bytes) requireNonNull(values.get(row))))
            .iterator();
  }

  /** The one row of results of an aggregate with no keys. */
  static Batch aggregate(Rows input, List<AggregateCall> calls, Execution execution) {
    Grouping grouping = new Grouping(List.of(), calls, execution);
    input.forEach(grouping.newSink()::add);
    try (Rows result = grouping.finish(false)) {
      return result.batch(0);
    }
  }
}
