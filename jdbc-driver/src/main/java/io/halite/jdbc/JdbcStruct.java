package io.halite.jdbc;

import io.halite.engine.expr.TextForms;
import io.halite.type.DataType;
import java.sql.Struct;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A STRUCT value. It stays valid after its result set is closed. */
record JdbcStruct(List<?> values, DataType type, ZoneId zone) implements Struct {
  @Override
  public String getSQLTypeName() {
    return type.toString();
  }

  @Override
  public @Nullable Object[] getAttributes() {
    @Nullable Object[] attributes = new Object[values.size()];
    for (int i = 0; i < attributes.length; i++) {
      attributes[i] = Cells.toObject(values.get(i), type.members().get(i).type(), zone);
    }
    return attributes;
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> types) {
    return getAttributes();
  }

  @Override
  public String toString() {
    return TextForms.format(values, type, zone);
  }
}
