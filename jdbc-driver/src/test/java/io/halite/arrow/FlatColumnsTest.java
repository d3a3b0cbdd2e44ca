package io.halite.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FlatColumnsTest {
  private final RootAllocator allocator = new RootAllocator();
  private final List<FieldVector> made = new ArrayList<>();

  @AfterEach
  void free() {
    made.forEach(FieldVector::close);
    allocator.close();
  }

  @Test
  void whatLiesUnderANullNeverLeaves() {
    Vector masked = new LongVector(new long[] {-7, -99, 8}, new boolean[] {false, true, false}, 3);
    for (DataType type :
        List.of(DataType.SMALLINT, DataType.INTEGER, DataType.BIGINT, DataType.decimal(9, 0))) {
      FieldVector copied = copy(masked, type);
      int width = (int) (copied.getDataBuffer().readableBytes() / 3);
      byte[] hidden = new byte[width];
      copied.getDataBuffer().getBytes(width, hidden);

      assertThat(cells(copied)).containsExactly("-7", "null", "8");
      assertThat(hidden).containsOnly(0);
    }
  }

  @Test
  void emptyTextIsNotNull() {
    Vector entries = new ObjectVector(new Object[] {"", null, "é"}, 3);
    Vector coded = new DictionaryVector(new int[] {2, 1, 0, 2, 2, 2, 2, 2, 1, 0}, entries, 10);

    assertThat(cells(copy(entries, DataType.VARCHAR))).containsExactly("", "null", "é");
    assertThat(cells(copy(coded, DataType.VARCHAR)))
        .containsExactly("é", "null", "", "é", "é", "é", "é", "é", "null", "");
  }

  @Test
  void theElementsOfEmptyListsAreNone() {
    assertThat(cells(copy(new ObjectVector(new Object[0], 0), DataType.VARCHAR))).isEmpty();
    assertThat(cells(copy(new LongVector(new long[0], null, 0), DataType.BIGINT))).isEmpty();
  }

  private FieldVector copy(Vector source, DataType type) {
    FieldVector target =
        ArrowColumns.field(new Column("c", type), ZoneOffset.UTC).createVector(allocator);
    made.add(target);
    ArrowColumns.copy(source, type, target);
    ValueVectorUtility.validateFull(target);
    return target;
  }

  private static List<String> cells(FieldVector vector) {
    return IntStream.range(0, vector.getValueCount())
        .mapToObj(row -> String.valueOf(vector.getObject(row)))
        .toList();
  }
}
