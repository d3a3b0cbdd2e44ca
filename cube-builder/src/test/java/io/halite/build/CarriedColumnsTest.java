package io.halite.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CarriedColumnsTest {
  private static final int ROWS = 80_000;

  private static Vector column(DataType type, IntFunction<Object> value) {
    return VectorBuilder.of(type, IntStream.range(0, ROWS).mapToObj(value).toList());
  }

  /** Checks every row's values, and that the row after the last is NULL. */
  private static DictionaryVector[] carry(List<DataType> types, Vector... columns) {
    DictionaryVector[] carried = new DictionaryVector[columns.length];
    new CarriedColumns(types, List.of(new Batch(columns, ROWS)), Execution.singleThreaded())
        .fill(Selection.range(0, ROWS + 1), ROWS + 1, carried, 0);
    for (int i = 0; i < columns.length; i++) {
      assertThat(IntStream.range(0, ROWS).mapToObj(carried[i]::get).toList())
          .isEqualTo(IntStream.range(0, ROWS).mapToObj(columns[i]::get).toList());
      assertThat(carried[i].get(ROWS)).isNull();
    }
    return carried;
  }

  @Test
  void aHierarchySharesItsCodesAndUnrelatedColumnsDoNot() {
    DictionaryVector[] carried =
        carry(
            List.of(DataType.VARCHAR, DataType.BIGINT, DataType.BIGINT, DataType.BIGINT),
            column(DataType.VARCHAR, row -> row % 5000 < 50 ? null : "region " + row % 5000 / 50),
            column(DataType.BIGINT, row -> row % 5000L),
            column(DataType.BIGINT, row -> row % 7L),
            column(DataType.BIGINT, row -> row % 11L));
    assertThat(carried[0].sharesCodesWith(carried[1])).isTrue();
    assertThat(carried[2].sharesCodesWith(carried[3])).isTrue();
    assertThat(carried[1].dictionary().size()).isEqualTo(5001);
    assertThat(carried[2].dictionary().size()).isEqualTo(78);
  }

  @Test
  void theTwoZerosStayApart() {
    carry(
        List.of(DataType.DOUBLE, DataType.BIGINT),
        column(DataType.DOUBLE, row -> row % 3 == 0 ? -0.0 : 0.0),
        column(DataType.BIGINT, row -> row % 2L));
  }
}
