package io.halite.jdbc;

import com.google.common.collect.ForwardingMap;
import io.halite.engine.expr.TextForms;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A MAP value, or a STRUCT's fields by name, in stored order. It prints as SQL writes the value.
 */
final class JdbcMap extends ForwardingMap<@Nullable Object, @Nullable Object> {
  private final Map<@Nullable Object, @Nullable Object> entries;
  private final Supplier<String> text;

  JdbcMap(List<?> values, DataType type, ZoneId zone) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      if (type.kind() == TypeKind.STRUCT) {
        Column field = type.members().get(i);
        converted.put(field.name(), Cells.toObject(values.get(i), field.type(), zone));
        continue;
      }
      List<?> entry = (List<?>) values.get(i);
      Object key = Cells.toObject(entry.get(0), type.key(), zone);
      // A file may repeat a key, and then a subscript finds the first.
      if (!converted.containsKey(key)) {
        converted.put(key, Cells.toObject(entry.get(1), type.value(), zone));
      }
    }
    entries = Collections.unmodifiableMap(converted);
    text = () -> TextForms.format(values, type, zone);
  }

  @Override
  protected Map<@Nullable Object, @Nullable Object> delegate() {
    return entries;
  }

  @Override
  public String toString() {
    return text.get();
  }
}
