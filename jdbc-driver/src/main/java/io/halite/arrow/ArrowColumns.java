package io.halite.arrow;

import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.session.result.Result;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow type of each SQL type, and the copy of the engine's vectors into Arrow's. */
final class ArrowColumns {
  private ArrowColumns() {}

  static Schema schema(Result result, ZoneId zone) {
    return new Schema(
        result.columns().stream().map(column -> field(column, zone)).toList(),
        result.partial() == null ? null : result.partial().metadata());
  }

  static Field field(Column column, ZoneId zone) {
    List<Field> members =
        column.type().members().stream().map(member -> field(member, zone)).toList();
    if (column.type().kind() == TypeKind.MAP) {
      // Arrow's entries and keys are never NULL.
      List<Field> entry = members.get(0).getChildren();
      members =
          List.of(
              required(
                  MapVector.DATA_VECTOR_NAME,
                  ArrowType.Struct.INSTANCE,
                  List.of(
                      required(
                          MapVector.KEY_NAME, entry.get(0).getType(), entry.get(0).getChildren()),
                      entry.get(1))));
    }
    return new Field(column.name(), FieldType.nullable(type(column.type(), zone)), members);
  }

  private static Field required(String name, ArrowType type, List<Field> members) {
    return new Field(name, FieldType.notNullable(type), members);
  }

  private static ArrowType type(DataType type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
      case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
      case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
      case BIGINT -> new ArrowType.Int(Long.SIZE, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 2 * Long.SIZE);
      case VARCHAR -> ArrowType.Utf8.INSTANCE;
      case VARBINARY -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMP_TZ ->
          new ArrowType.Timestamp(
              TimeUnit.MICROSECOND, zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      case ARRAY -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }

  /** Fills an empty Arrow vector, allocating for just these rows. */
  static void copy(Vector source, DataType type, FieldVector target) {
    if (type.isNested()) {
      target.setInitialCapacity(source.size());
      target.allocateNew();
    }
    if (type.isRepeated()) {
      copyArrays(ListVector.of(type, source), type.element(), target);
    } else if (type.kind() == TypeKind.STRUCT) {
      copyStructs(StructVector.of(type, source), type, target);
    } else {
      FlatColumns.copy(source, target);
    }
    target.setValueCount(source.size());
  }

  private static void copyArrays(ListVector source, DataType element, FieldVector vector) {
    var target = (org.apache.arrow.vector.complex.ListVector) vector;
    for (int row = 0; row < source.size(); row++) {
      if (!source.isNull(row)) {
        target.startNewValue(row);
        target.endValue(row, source.length(row));
      }
    }
    copy(source.elements(), element, target.getDataVector());
  }

  private static void copyStructs(StructVector source, DataType type, FieldVector vector) {
    var target = (org.apache.arrow.vector.complex.StructVector) vector;
    for (int row = 0; row < source.size(); row++) {
      if (!source.isNull(row)) {
        target.setIndexDefined(row);
      }
    }
    for (int field = 0; field < type.members().size(); field++) {
      copy(
          source.field(field),
          type.members().get(field).type(),
          target.getChildrenFromFields().get(field));
    }
  }
}
