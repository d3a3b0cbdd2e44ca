package io.halite.sample.foodmart;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.halite.sample.Resources;
import io.halite.sample.TableFile;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A table kept as one JSON object a line. It comes with no schema, so its values decide the types.
 */
final class JsonTable {
  private static final ObjectReader READER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build()
          .readerFor(JsonNode.class);
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\d [0-9:.]+");
  private static final DataType MONEY = DataType.decimal(10, 4);

  /** A column takes the last of these that any of its values needs. */
  private static final List<DataType> WIDENING =
      List.of(
          DataType.BOOLEAN,
          DataType.INTEGER,
          DataType.BIGINT,
          MONEY,
          DataType.DATE,
          DataType.TIMESTAMP,
          DataType.VARCHAR);

  private static final int ONLY_NULLS = -1;

  private JsonTable() {}

  static TableFile read(String table) {
    List<Column> columns = columns(table);
    return new TableFile(
        table,
        columns,
        out ->
            forEachRow(
                table,
                row -> {
                  columns.forEach(column -> out.parse(row.path(column.name()).asText(null)));
                  out.endRow();
                }));
  }

  private static List<Column> columns(String table) {
    Map<String, Integer> widest = new LinkedHashMap<>();
    forEachRow(
        table,
        row -> {
          for (Map.Entry<String, JsonNode> field : row.properties()) {
            JsonNode value = field.getValue();
            // The only nested value is the id that a MongoDB export added to some tables.
            if (value.isValueNode()) {
              widest.merge(
                  field.getKey(),
                  value.isNull() ? ONLY_NULLS : WIDENING.indexOf(type(value)),
                  Math::max);
            }
          }
        });
    return widest.entrySet().stream()
        .map(
            column ->
                new Column(
                    column.getKey(),
                    column.getValue() == ONLY_NULLS
                        ? DataType.VARCHAR
                        : WIDENING.get(column.getValue())))
        .toList();
  }

  private static DataType type(JsonNode value) {
    if (value.isBoolean()) {
      return DataType.BOOLEAN;
    } else if (value.isIntegralNumber()) {
      return value.isInt() ? DataType.INTEGER : DataType.BIGINT;
    } else if (value.isNumber()) {
      return MONEY;
    } else if (DATE.matcher(value.asText()).matches()) {
      return DataType.DATE;
    }
    return TIMESTAMP.matcher(value.asText()).matches() ? DataType.TIMESTAMP : DataType.VARCHAR;
  }

  private static void forEachRow(String table, Consumer<JsonNode> action) {
    try (MappingIterator<JsonNode> rows =
        READER.readValues(Resources.open(JsonTable.class, "/" + table + ".json"))) {
      rows.forEachRemaining(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
