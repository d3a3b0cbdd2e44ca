package io.halite.storage.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.halite.engine.expr.CommonTypes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as JSON. Numbers keep all their digits, and the generator decides how to write NaN. */
public final class JsonCells {
  private final JsonGenerator json;
  private final TextOutput output;

  JsonCells(JsonGenerator json, TextOutput output) {
    this.json = json;
    this.output = output;
  }

  public void write(@Nullable Object value, DataType type) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof List<?> members && type.isNested()) {
      writeNested(members, type);
    } else if (type.kind() == TypeKind.BOOLEAN) {
      json.writeBoolean((Long) value != 0);
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      json.writeNumber(number);
    } else if (CommonTypes.isNumber(type)) {
      json.writeNumber(output.format(value, type));
    } else {
      json.writeString(output.format(value, type));
    }
  }

  private void writeNested(List<?> members, DataType type) throws IOException {
    if (type.kind() == TypeKind.ARRAY) {
      json.writeStartArray();
      for (Object element : members) {
        write(element, type.element());
      }
      json.writeEndArray();
      return;
    }
    json.writeStartObject();
    for (int i = 0; i < members.size(); i++) {
      if (type.kind() == TypeKind.MAP) {
        List<?> entry = (List<?>) members.get(i);
        json.writeFieldName(output.format(entry.get(0), type.key()));
        write(entry.get(1), type.value());
      } else {
        json.writeFieldName(type.members().get(i).name());
        write(members.get(i), type.members().get(i).type());
      }
    }
    json.writeEndObject();
  }
}
