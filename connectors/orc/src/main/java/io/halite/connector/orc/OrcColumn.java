package io.halite.connector.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Conversions;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.jspecify.annotations.Nullable;

/**
 * Copies some rows of the library's vector into one of a wanted type. The fields of structs are
 * matched by name, and one that the file lacks is NULL.
 */
interface OrcColumn {
  Vector read(ColumnVector values, Selection rows);

  static OrcColumn of(TypeDescription stored, DataType wanted) {
    Category category = stored.getCategory();
    if (category == Category.STRUCT && wanted.kind() == TypeKind.STRUCT) {
      return struct(stored, wanted);
    }
    if (category == Category.LIST && wanted.kind() == TypeKind.ARRAY) {
      OrcColumn element = of(stored.getChildren().get(0), wanted.element());
      return repeated((list, rows) -> element.read(((ListColumnVector) list).child, rows));
    }
    if (category == Category.MAP && wanted.kind() == TypeKind.MAP) {
      OrcColumn key = of(stored.getChildren().get(0), wanted.key());
      OrcColumn value = of(stored.getChildren().get(1), wanted.value());
      return repeated(
          (values, rows) -> {
            MapColumnVector map = (MapColumnVector) values;
            Vector[] pair = {key.read(map.keys, rows), value.read(map.values, rows)};
            return new StructVector(pair, null, rows.count());
          });
    }
    DataType own =
        category == Category.BINARY && wanted.equals(DataType.VARCHAR)
            ? wanted
            : OrcTypes.toHalite(stored);
    OrcColumn plain =
        own.isNested() ? of(stored, own) : (values, rows) -> scalars(stored, own, values, rows);
    UnaryOperator<Vector> cast = Conversions.castOnceValued(own, wanted);
    return (values, rows) -> cast.apply(plain.read(values, rows));
  }

  private static OrcColumn struct(TypeDescription stored, DataType wanted) {
    ColumnNames names = new ColumnNames(stored.getFieldNames());
    List<OrcColumn> members = new ArrayList<>();
    for (Column member : wanted.members()) {
      int position = names.indexOf(member.name());
      if (position < 0) {
        members.add((values, rows) -> VectorBuilder.constant(member.type(), null, rows.count()));
      } else {
        OrcColumn field = of(stored.getChildren().get(position), member.type());
        members.add(
            (values, rows) -> field.read(((StructColumnVector) values).fields[position], rows));
      }
    }
    return (values, rows) ->
        new StructVector(
            members.stream().map(member -> member.read(values, rows)).toArray(Vector[]::new),
            nulls(values, rows),
            rows.count());
  }

  /** {@code elements} is given the list's own vector, and rows of its children. */
  private static OrcColumn repeated(OrcColumn elements) {
    return (values, rows) -> {
      MultiValuedColumnVector lists = (MultiValuedColumnVector) values;
      boolean[] nulls = nulls(values, rows);
      int[] offsets = new int[rows.count() + 1];
      for (int i = 0; i < rows.count(); i++) {
        long length = nulls != null && nulls[i] ? 0 : lists.lengths[index(values, rows, i)];
        offsets[i + 1] = Math.toIntExact(offsets[i] + length);
      }
      int[] picked = new int[offsets[rows.count()]];
      for (int i = 0; i < rows.count(); i++) {
        for (int j = offsets[i]; j < offsets[i + 1]; j++) {
          picked[j] = (int) lists.offsets[index(values, rows, i)] + j - offsets[i];
        }
      }
      Vector members = elements.read(values, new Selection(picked, picked.length));
      return new ListVector(offsets, nulls, members, rows.count());
    };
  }

  private static Vector scalars(
      TypeDescription stored, DataType type, ColumnVector values, Selection rows) {
    int count = rows.count();
    boolean[] nulls = nulls(values, rows);
    if (values instanceof LongColumnVector whole) {
      long[] longs = new long[count];
      Arrays.setAll(longs, i -> whole.vector[index(values, rows, i)]);
      return new LongVector(longs, nulls, count);
    }
    if (values instanceof DoubleColumnVector floating) {
      double[] doubles = new double[count];
      Arrays.setAll(doubles, i -> floating.vector[index(values, rows, i)]);
      return new DoubleVector(doubles, nulls, count);
    }
    if (values instanceof TimestampColumnVector times) {
      long[] micros = new long[count];
      Arrays.setAll(
          micros, i -> nulls != null && nulls[i] ? 0 : micros(times, index(values, rows, i)));
      return new LongVector(micros, nulls, count);
    }
    if (values instanceof DecimalColumnVector decimals) {
      VectorBuilder unscaled = new VectorBuilder(type, count);
      for (int i = 0; i < count; i++) {
        unscaled.add(
            nulls != null && nulls[i]
                ? null
                : Decimals.fit(
                    decimals.vector[index(values, rows, i)].getHiveDecimal().bigDecimalValue(),
                    type));
      }
      return unscaled.build();
    }
    return bytes(stored, type, (BytesColumnVector) values, rows, nulls);
  }

  /** The milliseconds and the nanoseconds both hold the thousandths. */
  private static long micros(TimestampColumnVector times, int row) {
    return Times.add(times.nanos[row] / 1000, Math.floorDiv(times.time[row], 1000), Times.SECOND);
  }

  /** Rows with one entry of a dictionary point at the same bytes, and so can share its value. */
  private static Vector bytes(
      TypeDescription stored,
      DataType type,
      BytesColumnVector values,
      Selection rows,
      boolean @Nullable [] nulls) {
    @Nullable Object[] objects = new Object[rows.count()];
    int[] latestByStart = new int[1024];
    for (int i = 0; i < objects.length; i++) {
      if (nulls != null && nulls[i]) {
        continue;
      }
      int row = index(values, rows, i);
      int slot = values.start[row] & (latestByStart.length - 1);
      int earlier = index(values, rows, latestByStart[slot]);
      boolean same =
          objects[latestByStart[slot]] != null
              && values.vector[earlier] == values.vector[row]
              && values.start[earlier] == values.start[row]
              && values.length[earlier] == values.length[row];
      objects[i] = same ? objects[latestByStart[slot]] : value(stored, type, values, row);
      latestByStart[slot] = i;
    }
    return new ObjectVector(objects, objects.length);
  }

  private static Object value(
      TypeDescription stored, DataType type, BytesColumnVector values, int row) {
    int length = values.length[row];
    byte[] bytes = length == 0 ? new byte[0] : values.vector[row];
    int start = length == 0 ? 0 : values.start[row];
    if (type.kind() == TypeKind.VARBINARY) {
      return new Bytes(Arrays.copyOfRange(bytes, start, start + length));
    }
    if (stored.getCategory() == Category.BINARY && OrcTypes.isUuid(stored)) {
      ByteBuffer bits = ByteBuffer.wrap(bytes, start, length);
      return new UUID(bits.getLong(), bits.getLong()).toString();
    }
    String text = new String(bytes, start, length, UTF_8);
    if (text.indexOf('\uFFFD') >= 0 && !Utf8.isWellFormed(bytes, start, length)) {
      throw ErrorCode.INVALID_ENCODING.error("the text \"" + text + "\" is not valid UTF-8");
    }
    return stored.getCategory() == Category.CHAR
        ? CharMatcher.is(' ').trimTrailingFrom(text)
        : text;
  }

  private static boolean @Nullable [] nulls(ColumnVector values, Selection rows) {
    if (values.noNulls) {
      return null;
    }
    boolean[] nulls = new boolean[rows.count()];
    for (int i = 0; i < nulls.length; i++) {
      nulls[i] = values.isNull[index(values, rows, i)];
    }
    return nulls;
  }

  private static int index(ColumnVector values, Selection rows, int position) {
    return values.isRepeating ? 0 : rows.row(position);
  }
}
