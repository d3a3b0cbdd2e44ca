package io.halite.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.Interval;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The Arrow type of each SQL type, and the copy of the engine's vectors into Arrow's. */
final class ArrowColumns {
  private ArrowColumns() {}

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
  static void copy(Vector vector, DataType type, FieldVector target) {
    Vector source = type.isNested() ? vector : vector.flatten();
    target.setInitialCapacity(source.size());
    target.allocateNew();
    if (type.isRepeated()) {
      copyArrays(ListVector.of(type, source), type.element(), target);
    } else if (type.kind() == TypeKind.STRUCT) {
      copyStructs(StructVector.of(type, source), type, target);
    } else {
      IntConsumer setter = setter(source, target);
      for (int row = 0; row < source.size(); row++) {
        if (!source.isNull(row)) {
          setter.accept(row);
        }
      }
    }
    target.setValueCount(source.size());
  }

  private static IntConsumer setter(Vector source, FieldVector target) {
    if (target instanceof BaseVariableWidthVector bytes) {
      return row ->
          bytes.setSafe(
              row,
              value(source, row) instanceof String text
                  ? text.getBytes(UTF_8)
                  : ((Bytes) value(source, row)).array());
    }
    if (target instanceof IntervalMonthDayNanoVector intervals) {
      return row -> {
        Interval interval = (Interval) value(source, row);
        intervals.set(
            row, interval.months(), interval.days(), Times.add(0, interval.micros(), 1000));
      };
    }
    if (source instanceof DoubleVector doubles) {
      return target instanceof Float4Vector floats
          ? row -> floats.set(row, (float) doubles.values()[row])
          : row -> ((Float8Vector) target).set(row, doubles.values()[row]);
    }
    if (target instanceof DecimalVector decimals) {
      return source instanceof LongVector narrow
          ? row -> decimals.set(row, narrow.values()[row])
          : row ->
              decimals.set(
                  row,
                  new BigDecimal(Values.toBigInteger(value(source, row)), decimals.getScale()));
    }
    long[] values = ((LongVector) source).values();
    if (target instanceof BitVector bits) {
      return row -> bits.set(row, (int) values[row]);
    }
    // Integers, dates and times differ only in their width.
    BaseFixedWidthVector fixed = (BaseFixedWidthVector) target;
    ArrowBuf data = fixed.getDataBuffer();
    int width = fixed.getTypeWidth();
    return row -> {
      long offset = (long) row * width;
      switch (width) {
        case Byte.BYTES -> data.setByte(offset, (int) values[row]);
        case Short.BYTES -> data.setShort(offset, (int) values[row]);
        case Integer.BYTES -> data.setInt(offset, (int) values[row]);
        default -> data.setLong(offset, values[row]);
      }
      fixed.setIndexDefined(row);
    };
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

  private static Object value(Vector source, int row) {
    return Objects.requireNonNull(source.get(row));
  }
}
