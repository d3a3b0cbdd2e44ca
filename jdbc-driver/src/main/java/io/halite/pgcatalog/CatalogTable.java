package io.halite.pgcatalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import io.halite.engine.expr.TextForms;
import io.halite.sql.parser.PostgresForms;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@code pg_catalog} or {@code information_schema}, as {@code tables.txt} defines it.
 *
 * @param usual each column's value in a row that gives it none
 */
public record CatalogTable(TableName name, List<Column> columns, List<@Nullable Object> usual) {
  static final String CATALOG = PostgresForms.CATALOG;
  static final String INFORMATION = "information_schema";

  /** Read at first use, which most programs never come to. */
  private static final Supplier<Map<TableName, CatalogTable>> TABLES =
      Suppliers.memoize(CatalogTable::read);

  /** Whether it is one of the two schemas, in which nothing can be created. */
  public static boolean ownsSchema(String schema) {
    return Names.same(schema, CATALOG) || Names.same(schema, INFORMATION);
  }

  public static @Nullable CatalogTable find(TableName name) {
    return ownsSchema(name.schema()) ? TABLES.get().get(name) : null;
  }

  static Collection<CatalogTable> all() {
    return TABLES.get().values();
  }

  /** A row from some columns' names and values, in turn. */
  List<@Nullable Object> row(@Nullable Object... namesAndValues) {
    @Nullable Object[] row = usual.toArray();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      int column = 0;
      while (!columns.get(column).name().equals(namesAndValues[i])) {
        column++;
      }
      row[column] = boxed(namesAndValues[i + 1]);
    }
    return Arrays.asList(row);
  }

  /** A boolean or a whole number as the engine holds it. */
  static @Nullable Object boxed(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    return value instanceof Integer number ? (Object) number.longValue() : value;
  }

  private static Map<TableName, CatalogTable> read() {
    String text;
    try {
      text = Resources.toString(Resources.getResource(CatalogTable.class, "tables.txt"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<TableName, CatalogTable> tables = new TreeMap<>();
    for (String definition : Splitter.onPattern("\\R(?=\\S)").split(text)) {
      if (!definition.startsWith("#")) {
        CatalogTable table = parse(Splitter.onPattern("\\s+").splitToList(definition.strip()));
        tables.put(table.name, table);
      }
    }
    return tables;
  }

  private static CatalogTable parse(List<String> words) {
    List<Column> columns = new ArrayList<>();
    List<@Nullable Object> usual = new ArrayList<>();
    for (String word : words.subList(1, words.size())) {
      List<String> assigned = Splitter.on('=').splitToList(word);
      List<String> typed = Splitter.on(':').splitToList(assigned.get(0));
      DataType type = typed.size() == 1 ? DataType.VARCHAR : type(typed.get(1));
      columns.add(new Column(typed.get(0), type));
      usual.add(
          assigned.size() > 1
              ? TextForms.parse(assigned.get(1), type)
              : type.equals(DataType.BOOLEAN) ? 0L : null);
    }
    return new CatalogTable(TableName.parse(words.get(0)).orElseThrow(), columns, usual);
  }

  private static DataType type(String name) {
    PgType base = PgType.valueOf(name.replace("[]", "").toUpperCase(Locale.ROOT));
    return new PgType.Use(base, name.endsWith("[]")).dataType();
  }
}
