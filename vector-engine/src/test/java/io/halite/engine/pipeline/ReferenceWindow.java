package io.halite.engine.pipeline;

import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.plan.WindowCall.Edge;
import io.halite.engine.plan.WindowCall.EdgeKind;
import io.halite.engine.plan.WindowCall.Frame;
import io.halite.engine.sort.SortKey;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Window functions over one sorted partition, by testing every row against every other. */
record ReferenceWindow(
    List<List<Object>> rows, List<SortKey> keys, Comparator<List<Object>> order) {
  static List<List<Object>> run(Plan.Window window, List<List<Object>> input) {
    Comparator<List<Object>> order = Reference.order(window.orderBy());
    Map<List<Object>, List<List<Object>>> partitions = new TreeMap<>(Values::compare);
    for (List<Object> row : input.stream().sorted(order).toList()) {
      List<Object> key = window.partitionBy().stream().map(row::get).toList();
      partitions.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
    }
    List<List<Object>> output = new ArrayList<>();
    for (List<List<Object>> rows : partitions.values()) {
      ReferenceWindow partition = new ReferenceWindow(rows, window.orderBy(), order);
      for (int i = 0; i < rows.size(); i++) {
        int row = i;
        output.add(
            Reference.concat(
                rows.get(row),
                window.calls().stream().map(call -> partition.value(call, row)).toList()));
      }
    }
    return output;
  }

  private Object value(WindowCall call, int row) {
    if (call instanceof WindowCall.Aggregated aggregated) {
      return Reference.aggregate(
          aggregated.function(),
          frame(aggregated.frame(), row)
              .mapToObj(other -> Reference.values(aggregated.arguments(), rows.get(other)))
              .toList());
    }
    WindowCall.Positional positional = (WindowCall.Positional) call;
    List<Object> arguments = Reference.values(positional.arguments(), rows.get(row));
    long before = all().filter(other -> compare(other, row) < 0).count();
    int size = rows.size();
    return switch (positional.function()) {
      case ROW_NUMBER -> row + 1L;
      case RANK -> before + 1;
      case DENSE_RANK -> 1 + IntStream.range(0, row).filter(i -> compare(i, i + 1) != 0).count();
      case PERCENT_RANK -> size == 1 ? 0.0 : before / (size - 1.0);
      case CUME_DIST -> all().filter(other -> compare(other, row) <= 0).count() / (double) size;
      case NTILE -> all().mapToLong(i -> i % (Long) arguments.get(0) + 1).sorted().toArray()[row];
      case LAG -> neighbour(positional, arguments, IntStream.range(0, row).map(i -> row - 1 - i));
      case LEAD -> neighbour(positional, arguments, IntStream.range(row + 1, size));
      case FIRST_VALUE -> nth(positional, frame(positional.frame(), row), 1, null);
      case LAST_VALUE ->
          nth(
              positional,
              frame(positional.frame(), row).map(i -> -i).sorted().map(i -> -i),
              1,
              null);
      case NTH_VALUE ->
          nth(positional, frame(positional.frame(), row), (Long) arguments.get(1), null);
    };
  }

  private Object neighbour(WindowCall.Positional call, List<Object> arguments, IntStream others) {
    long offset = arguments.size() > 1 ? (Long) arguments.get(1) : 1;
    return offset == 0
        ? arguments.get(0)
        : nth(call, others, offset, arguments.size() > 2 ? arguments.get(2) : null);
  }

  private Object nth(WindowCall.Positional call, IntStream others, long n, Object otherwise) {
    List<Object> values =
        others
            .mapToObj(other -> Reference.value(call.arguments().get(0), rows.get(other)))
            .filter(value -> value != null || !call.ignoreNulls())
            .toList();
    return n <= values.size() ? values.get((int) n - 1) : otherwise;
  }

  private IntStream all() {
    return IntStream.range(0, rows.size());
  }

  private int compare(int left, int right) {
    return order.compare(rows.get(left), rows.get(right));
  }

  private IntStream frame(Frame frame, int row) {
    Object start = limit(frame.start(), row);
    Object end = limit(frame.end(), row);
    return all()
        .filter(other -> side(frame, frame.start(), start, row, other) >= 0)
        .filter(other -> side(frame, frame.end(), end, row, other) <= 0)
        .filter(
            other ->
                switch (frame.exclusion()) {
                  case NONE -> true;
                  case CURRENT_ROW -> other != row;
                  case GROUP -> compare(other, row) != 0;
                  case TIES -> other == row || compare(other, row) != 0;
                });
  }

  private Object limit(Edge edge, int row) {
    return edge.value() == null ? null : Reference.value(edge.value(), rows.get(row));
  }

  /** Whether the other row is before, at or after this edge of the row's frame. */
  private long side(Frame frame, Edge edge, Object limit, int row, int other) {
    if (edge.kind() == EdgeKind.UNBOUNDED) {
      return 0;
    }
    if (edge.kind() == EdgeKind.CURRENT_ROW) {
      return frame.byRows() ? other - row : compare(other, row);
    }
    if (frame.byRows()) {
      return other - row + (edge.kind() == EdgeKind.PRECEDING ? 1 : -1) * (Long) limit;
    }
    List<Object> atEdge = new ArrayList<>(rows.get(row));
    atEdge.set(keys.get(0).column(), limit);
    return order.compare(rows.get(other), atEdge);
  }
}
