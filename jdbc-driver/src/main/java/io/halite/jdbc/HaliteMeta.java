package io.halite.jdbc;

import static java.util.Comparator.comparing;

import io.halite.session.Backend;
import io.halite.session.result.ListedTable;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.lang.reflect.Field;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a database's objects for DatabaseMetaData. The kinds that Halite lacks have no rows. */
final class HaliteMeta extends EmbeddedMeta {
  private final HaliteConnection owner;

  HaliteMeta(HaliteConnection connection) {
    super(connection);
    owner = connection;
  }

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle handle) {
    return Map.of(
        DatabaseProperty.GET_S_Q_L_KEYWORDS, Vocabulary.KEYWORDS,
        DatabaseProperty.GET_NUMERIC_FUNCTIONS, Vocabulary.NUMERIC_FUNCTIONS,
        DatabaseProperty.GET_STRING_FUNCTIONS, Vocabulary.STRING_FUNCTIONS,
        DatabaseProperty.GET_TIME_DATE_FUNCTIONS, Vocabulary.TIME_FUNCTIONS,
        DatabaseProperty.GET_SYSTEM_FUNCTIONS, Vocabulary.SYSTEM_FUNCTIONS);
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schemas) {
    return rows(
        MetaSchema.class,
        ask(Backend::schemas).stream()
            .filter(like(schemas).and(schema -> inCatalog(catalog)))
            .sorted(String.CASE_INSENSITIVE_ORDER)
            .map(schema -> new MetaSchema(null, schema)));
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle handle) {
    return rows(
        MetaTableType.class,
        Arrays.stream(ListedTable.Kind.values())
            .map(ListedTable.Kind::label)
            .sorted()
            .map(MetaTableType::new));
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schemas,
      Pat tables,
      @Nullable List<String> types) {
    return rows(
        MetaTable.class,
        relations(catalog, schemas, tables)
            .filter(table -> types == null || types.contains(table.kind().label()))
            .sorted(comparing(table -> table.kind().label()))
            .map(
                table ->
                    new MetaTable(
                        null, table.name().schema(), table.name().name(), table.kind().label())));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schemas, Pat tables, Pat columns) {
    Predicate<String> wanted = like(columns);
    List<MetaColumn> rows = new ArrayList<>();
    List<ListedTable> listed = relations(catalog, schemas, tables).toList();
    Iterator<List<Column>> found =
        ask(backend -> backend.columns(listed.stream().map(ListedTable::name).toList())).iterator();
    for (ListedTable table : listed) {
      List<Column> all = found.next();
      for (int i = 0; i < all.size(); i++) {
        if (wanted.test(all.get(i).name())) {
          rows.add(describe(table, all.get(i), i + 1));
        }
      }
    }
    return rows(MetaColumn.class, rows.stream());
  }

  private static MetaColumn describe(ListedTable table, Column column, int position) {
    DataType type = column.type();
    return new MetaColumn(
        null,
        table.name().schema(),
        table.name().name(),
        column.name(),
        JdbcTypes.code(type),
        JdbcTypes.name(type),
        JdbcTypes.precision(type),
        type.isExact() || JdbcTypes.scale(type) > 0 ? JdbcTypes.scale(type) : null,
        JdbcTypes.isNumber(type) ? 10 : null,
        DatabaseMetaData.columnNullable,
        type.kind() == TypeKind.VARCHAR ? Integer.MAX_VALUE : null,
        position,
        "YES",
        "NO",
        "NO");
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle handle) {
    return rows(MetaTypeInfo.class, JdbcTypes.SCALARS.stream().map(HaliteMeta::describe));
  }

  private static MetaTypeInfo describe(DataType type) {
    String prefix =
        switch (type.kind()) {
          case VARCHAR -> "'";
          case VARBINARY -> "X'";
          case DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> type + " '";
          case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, DECIMAL -> null;
          case INTERVAL, ARRAY, MAP, STRUCT -> null;
        };
    boolean text = type.kind() == TypeKind.VARCHAR;
    return new MetaTypeInfo(
        JdbcTypes.name(type),
        JdbcTypes.code(type),
        JdbcTypes.precision(type),
        prefix,
        prefix == null ? null : "'",
        (short) DatabaseMetaData.typeNullable,
        text,
        (short) (text ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic),
        /* unsignedAttribute= */ false,
        /* fixedPrecScale= */ false,
        /* autoIncrement= */ false,
        (short) JdbcTypes.scale(type),
        (short) (type.kind() == TypeKind.DECIMAL ? DataType.MAX_PRECISION : JdbcTypes.scale(type)),
        JdbcTypes.isNumber(type) ? 10 : 0);
  }

  @Override
  public MetaResultSet getFunctions(
      ConnectionHandle handle, @Nullable String catalog, Pat schemas, Pat functions) {
    // A built-in function is in no schema.
    boolean asked = inCatalog(catalog) && like(schemas).test("");
    short kind = DatabaseMetaData.functionNoTable;
    return rows(
        MetaFunction.class,
        Vocabulary.functions().stream()
            .filter(like(functions).and(name -> asked))
            .map(name -> new MetaFunction(null, null, name, kind, name)));
  }

  /** Bloom indexes, none of which is unique. These arguments are names, not patterns. */
  @Override
  public MetaResultSet getIndexInfo(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate) {
    return rows(
        MetaIndexInfo.class,
        ask(Backend::indexes).stream()
            .filter(index -> inCatalog(catalog) && !unique)
            .filter(index -> schema == null || Names.same(schema, index.table().schema()))
            .filter(index -> table == null || Names.same(table, index.table().name()))
            .map(
                index ->
                    new MetaIndexInfo(
                        null,
                        index.table().schema(),
                        index.table().name(),
                        true,
                        null,
                        index.name(),
                        DatabaseMetaData.tableIndexOther,
                        (short) 1,
                        index.column(),
                        null,
                        0,
                        0,
                        null)));
  }

  private Stream<ListedTable> relations(@Nullable String catalog, Pat schemas, Pat tables) {
    Predicate<String> schema = like(schemas);
    Predicate<String> table = like(tables);
    return ask(Backend::relations).stream()
        .filter(relation -> inCatalog(catalog))
        .filter(each -> schema.test(each.name().schema()) && table.test(each.name().name()));
  }

  /** Avatica unwraps an SQLException that comes as a cause. */
  private <T> T ask(Function<Backend, T> question) {
    try {
      return question.apply(owner.backend());
    } catch (RuntimeException failure) {
      throw new IllegalStateException(SqlErrors.of(failure));
    }
  }

  private static boolean inCatalog(@Nullable String catalog) {
    return catalog == null || catalog.isEmpty();
  }

  /** A JDBC search pattern, which like every name here ignores case. */
  private static Predicate<String> like(Pat pattern) {
    if (pattern.s == null) {
      return name -> true;
    }
    String regex =
        Pattern.compile("\\\\?(.)", Pattern.DOTALL)
            .matcher(pattern.s.replaceAll("(?<!\\\\)%+", "%"))
            .replaceAll(
                token ->
                    switch (token.group()) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      default -> Matcher.quoteReplacement(Pattern.quote(token.group(1)));
                    });
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
        .asMatchPredicate();
  }

  private <T> MetaResultSet rows(Class<T> type, Stream<T> rows) {
    List<Field> fields = List.of(type.getFields());
    return createResultSet(
        Map.of(),
        fieldMetaData(type).columns,
        CursorFactory.record(type, fields, fields.stream().map(Field::getName).toList()),
        new Frame(0, true, rows.map(Object.class::cast).toList()));
  }
}
