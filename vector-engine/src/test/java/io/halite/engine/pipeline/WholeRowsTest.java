package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static io.halite.engine.pipeline.Plans.columns;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.exec.Execution;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.TextVectors;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WholeRowsTest {
  private static final int ROWS = 1000;
  private static final long APART = 1_000_003;

  @Test
  void groupsKeepTheirNumbersAndKeys() {
    int changed = 0;
    for (int seed = 0; seed < 40; seed++) {
      RandomTables random = new RandomTables(seed);
      // The widest have more flags of NULL than one word holds.
      List<DataType> types =
          seed < 2 ? Collections.nCopies(150, DataType.DOUBLE) : random.types(2 + seed % 12);
      Plan table = random.table(types, 600, 2000);
      GroupIndex index = new GroupIndex(types);
      Map<List<Object>, Integer> expected = new LinkedHashMap<>();
      boolean hadTuples = false;
      for (Batch batch :
          Plans.stream(new Plan.Union(List.of(table, table)), Execution.singleThreaded())) {
        int[] groups = new int[batch.size()];
        index.add(batch.columns(), batch.size(), groups);
        hadTuples |= index.hasTuples();
        index.considerWholeRows();
        List<List<Object>> rows = rows(batch);
        rows.forEach(row -> expected.putIfAbsent(row, expected.size()));
        assertThat(groups).isEqualTo(rows.stream().mapToInt(expected::get).toArray());
      }
      changed += hadTuples && !index.hasTuples() ? 1 : 0;
      int size = index.size();
      assertThat(rows(new Batch(index.keys(1, size), size - 1)))
          .isEqualTo(List.copyOf(expected.keySet()).subList(1, expected.size()));
    }
    assertThat(changed).isGreaterThan(10);
  }

  @Test
  void nearlyUniqueKeysGroupAsTheReferenceDoes() {
    for (int seed = 0; seed < 16; seed++) {
      RandomTables random = new RandomTables(seed);
      List<DataType> types = new ArrayList<>(List.of(DataType.BIGINT));
      types.addAll(random.types(1 + seed % 9));
      Plan table = random.table(types, 1500, 4000);
      List<AggregateCall> calls =
          List.of(
              AggregateCall.of(new Count(), List.of()),
              AggregateCall.of(
                  AggregatePlansTest.randomFunction(random, types.get(1)),
                  List.of(column(table, 1))));
      Plan twice = new Plan.Union(List.of(table, table));
      Plans.check(
          seed,
          new Plan.Aggregate(
              twice, columns(table, 0, types.size()), calls.subList(0, seed % 3), false),
          false);
    }
  }

  @Test
  void keysThatRepeatOrFitAnArrayKeepTheirCodes() {
    Vector few = numbers(row -> row % 7);
    assertThat(indexOf(DataType.BIGINT, numbers(row -> row * APART), few).hasTuples()).isFalse();
    assertThat(indexOf(DataType.BIGINT, numbers(row -> row), few).hasTuples()).isTrue();
    assertThat(indexOf(DataType.BIGINT, numbers(row -> row / 2 * APART), few).hasTuples()).isTrue();
    assertThat(indexOf(DataType.BIGINT, numbers(row -> row % 70 * APART), few).hasTuples())
        .isTrue();
  }

  @Test
  void textLeavesAsBytesUnlessItsCopiesWouldTakeMoreRoom() {
    Vector unique = numbers(row -> row * APART);
    Vector distinct = texts(row -> row % 100 == 0 ? null : "é" + row);
    Vector kept = indexOf(DataType.VARCHAR, numbers(row -> row), distinct).keys(0, ROWS)[1];
    assertThat(kept).isInstanceOf(TextVector.class);
    assertThat(IntStream.range(0, ROWS))
        .allMatch(row -> Objects.equals(kept.get(row), distinct.get(row)));

    Vector skewed = texts(row -> row % 10 == 0 ? "long".repeat(1000) : "v" + row);
    assertThat(indexOf(DataType.VARCHAR, unique, skewed).keys(0, ROWS)[1])
        .isNotInstanceOf(TextVector.class);
  }

  private static GroupIndex indexOf(DataType secondType, Vector first, Vector second) {
    GroupIndex index = new GroupIndex(List.of(DataType.BIGINT, secondType));
    index.add(new Vector[] {first, second}, ROWS, new int[ROWS]);
    index.considerWholeRows();
    return index;
  }

  private static Vector numbers(IntToLongFunction value) {
    return new LongVector(IntStream.range(0, ROWS).mapToLong(value).toArray(), null, ROWS);
  }

  private static Vector texts(IntFunction<String> value) {
    return TextVectors.of(
        new ObjectVector(IntStream.range(0, ROWS).mapToObj(value).toArray(), ROWS));
  }

  private static List<List<Object>> rows(Batch batch) {
    return Plans.canonical(Reference.rows(List.of(batch)), true);
  }
}
