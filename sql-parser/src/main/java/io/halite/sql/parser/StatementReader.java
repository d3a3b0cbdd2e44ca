package io.halite.sql.parser;

import static java.util.stream.Collectors.joining;

import io.halite.error.ErrorCode;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelJson;
import io.halite.segment.SegmentChoice;
import io.halite.sql.parser.generated.Grammar;
import io.halite.sql.parser.generated.GrammarConstants;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.AccessChange;
import io.halite.sql.statement.Statement;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.sql.statement.Statement.RelationKind;
import io.halite.table.FileFormat;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;

/** Reads Halite's statements, leaving their queries, expressions and types to the grammar. */
public final class StatementReader {
  private static final String[] FIRST_WORDS = {
    "SELECT",
    "WITH",
    "CREATE",
    "DROP",
    "BUILD",
    "EXPLAIN",
    "VERIFY",
    "ADVISE",
    "SET",
    "SHOW",
    "DESCRIBE",
    "MERGE",
    "FREEZE",
    "THAW",
    "REFRESH",
    "CANCEL",
    "RETRY",
    "BACKUP",
    "COPY",
    "ALTER",
    "GRANT",
    "REVOKE"
  };

  private final Tokens tokens;
  private final Grammar grammar;
  private final String schema;

  private StatementReader(Tokens tokens, String schema) {
    this.schema = schema;
    this.tokens = tokens;
    this.grammar = tokens.grammar();
  }

  public static Statement read(Tokens tokens, String schema) throws ParseException {
    Statement statement = new StatementReader(tokens, schema).statement();
    while (tokens.at(";")) {
      tokens.expect(";");
    }
    return statement;
  }

  private Statement statement() throws ParseException {
    if (Stream.of("SELECT", "WITH", "FROM", "(", "VALUES", "TABLE").anyMatch(tokens::at)) {
      return query();
    }
    Statement edit = ModelEditReader.read(tokens, schema);
    if (edit != null) {
      return edit;
    }
    AccessChange change = AccessReader.read(tokens, schema);
    if (change != null) {
      return new Statement.ChangeAccess(change);
    }
    Statement index = IndexReader.read(tokens, schema);
    if (index != null) {
      return index;
    }
    Statement upkeep = UpkeepReader.read(tokens);
    if (upkeep != null) {
      return upkeep;
    }
    if (tokens.accept("CREATE")) {
      boolean replace = tokens.accept("OR", "REPLACE");
      // After a query that ends in a table's name, the word would be taken for an alias.
      boolean force = replace && tokens.accept("FORCE");
      Statement create = create(replace);
      return force || (replace && tokens.accept("FORCE")) ? new Statement.Forced(create) : create;
    }
    if (tokens.accept("DROP")) {
      Statement drop = drop();
      return tokens.accept("FORCE") ? new Statement.Forced(drop) : drop;
    }
    if (tokens.accept("REFRESH")) {
      if (tokens.accept("SCHEMA")) {
        Statement refresh = new Statement.RefreshSchema(tokens.name());
        return tokens.accept("FORCE") ? new Statement.Forced(refresh) : refresh;
      }
      tokens.expect("TABLE");
      return new Statement.RefreshTable(tableName(), tokens.accept("FORCE"));
    }
    if (tokens.accept("EXPLAIN")) {
      if (tokens.at("BUILD") || tokens.at("CREATE")) {
        return new Statement.ExplainBuild(explainedModel());
      }
      boolean analyze = tokens.accept("ANALYZE");
      tokens.accept("PLAN", "FOR");
      return new Statement.Explain(query(), analyze);
    }
    if (tokens.accept("VERIFY")) {
      return tokens.accept("MODEL")
          ? new Statement.VerifyModel(tokens.name())
          : new Statement.VerifyQuery(query());
    }
    if (tokens.accept("ADVISE")) {
      return advise();
    }
    if (tokens.accept("COPY")) {
      return CopyReader.read(tokens, same -> value());
    }
    if (tokens.accept("SET")) {
      return set();
    }
    if (tokens.accept("SHOW")) {
      return show();
    }
    if (tokens.accept("DESCRIBE") || tokens.accept("DESC")) {
      tokens.accept("TABLE");
      return new Statement.Describe(tableName());
    }
    if (Stream.of("INSERT", "UPDATE", "DELETE", "TRUNCATE").anyMatch(tokens::at)) {
      throw SourceText.error(
          ErrorCode.NOT_SUPPORTED,
          Tokens.position(tokens.next()),
          "tables are read-only; change their files instead");
    }
    throw Tokens.unexpected(tokens.next(), FIRST_WORDS);
  }

  private Statement.Query query() throws ParseException {
    return new Statement.Query(grammar.WholeQuery(), grammar.parameterCount());
  }

  private Statement advise() throws ParseException {
    String file = tokens.accept("FROM") ? tokens.text() : null;
    boolean apply = tokens.accept("APPLY");
    String budget = tokens.accept("BUDGET") ? tokens.text() : null;
    apply = apply || tokens.accept("APPLY");
    return new Statement.Advise(
        file, file == null && tokens.accept("FOR") ? query() : null, budget, apply);
  }

  private Statement create(boolean replace) throws ParseException {
    if (!replace && tokens.accept("SCHEMA")) {
      IfExists ifExists = ifExists(false);
      String name = tokens.name();
      if (!tokens.accept("FROM")) {
        return new Statement.CreateSchema(name, ifExists);
      }
      tokens.expect("HIVE");
      return new Statement.CreateHiveSchema(name, ifExists, tokens.text());
    }
    if (tokens.accept("EXTERNAL")) {
      tokens.expect("TABLE");
      return createTable(ifExists(replace));
    }
    if (tokens.accept("VIEW")) {
      return createView(ifExists(replace));
    }
    if (tokens.accept("MODEL")) {
      IfExists ifExists = ifExists(replace);
      return tokens.accept("FROM") ? modelFrom(ifExists) : shortForm(tokens.name(), ifExists);
    }
    throw replace
        ? Tokens.unexpected(tokens.next(), "EXTERNAL TABLE", "VIEW", "MODEL")
        : Tokens.unexpected(
            tokens.next(),
            "EXTERNAL TABLE",
            "VIEW",
            "MODEL",
            "INDEX",
            "SCHEMA",
            "USER",
            "GROUP",
            "ROW FILTER");
  }

  private Statement modelFrom(IfExists ifExists) throws ParseException {
    return tokens.accept("JSON")
        ? new Statement.CreateModel(ModelJson.parse(tokens.text()), ifExists)
        : new Statement.CreateModelFromFile(tokens.text(), ifExists);
  }

  private Statement shortForm(String name, IfExists ifExists) throws ParseException {
    ModelDefinition definition = ModelReader.read(name, tokens, schema);
    refuseParameters("a model");
    return new Statement.CreateModel(definition, ifExists);
  }

  private Statement explainedModel() throws ParseException {
    boolean creates = tokens.accept("CREATE");
    if (!creates) {
      tokens.expect("BUILD");
    }
    boolean replace = creates && tokens.accept("OR", "REPLACE");
    tokens.expect("MODEL");
    IfExists ifExists = ifExists(replace);
    if (tokens.accept("FROM")) {
      return modelFrom(ifExists);
    }
    String name = tokens.name();
    return creates || Stream.of("PARTITION", "TIME", "AS").anyMatch(tokens::at)
        ? shortForm(name, ifExists)
        : new Statement.BuildModel(
            name, new Statement.TimeRange(null, null, SegmentChoice.ANY), false, false);
  }

  private IfExists ifExists(boolean replace) {
    if (!tokens.accept("IF", "NOT", "EXISTS")) {
      return replace ? IfExists.REPLACE : IfExists.FAIL;
    }
    if (replace) {
      throw error(ErrorCode.SYNTAX_ERROR, "use OR REPLACE or IF NOT EXISTS, not both");
    }
    return IfExists.KEEP;
  }

  private Statement createTable(IfExists ifExists) throws ParseException {
    TableName name = tableName();
    List<Column> columns = new ArrayList<>();
    if (tokens.accept("(")) {
      Set<String> taken = new HashSet<>();
      do {
        columns.add(new Column(columnName(taken), grammar.Type()));
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    tokens.expect("STORED");
    tokens.expect("AS");
    FileFormat format = tokens.oneOf(FileFormat.values());
    tokens.expect("LOCATION");
    String location = tokens.text();
    Map<String, String> options = tokens.accept("OPTIONS") ? options() : Map.of();
    return new Statement.CreateTable(name, ifExists, columns, format, location, options);
  }

  private String columnName(Set<String> taken) throws ParseException {
    String name = tokens.name();
    if (!taken.add(Names.fold(name))) {
      throw error(ErrorCode.DUPLICATE_COLUMN, "two columns are named " + Names.quote(name));
    }
    return name;
  }

  private Map<String, String> options() throws ParseException {
    Map<String, String> options = new LinkedHashMap<>();
    tokens.expect("(");
    do {
      String name = Names.fold(value());
      tokens.accept("=");
      if (options.put(name, value()) != null) {
        throw error(ErrorCode.SYNTAX_ERROR, "the option " + name + " is given twice");
      }
    } while (tokens.accept(","));
    tokens.expect(")");
    return options;
  }

  private Statement createView(IfExists ifExists) throws ParseException {
    TableName name = tableName();
    List<String> columns = new ArrayList<>();
    if (tokens.accept("(")) {
      Set<String> taken = new HashSet<>();
      do {
        columns.add(columnName(taken));
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    tokens.expect("AS");
    Token first = tokens.next();
    query();
    refuseParameters("a view");
    String sql = tokens.since(first);
    if (!columns.isEmpty()) {
      String names = columns.stream().map(Names::quote).collect(joining(", "));
      sql = "SELECT * FROM (" + sql + ") AS " + Names.quote(name.name()) + " (" + names + ")";
    }
    return new Statement.CreateView(name, ifExists, sql);
  }

  private void refuseParameters(String what) {
    if (grammar.parameterCount() > 0) {
      throw ErrorCode.UNDEFINED_PARAMETER.error(what + " cannot have parameters");
    }
  }

  private Statement drop() throws ParseException {
    if (tokens.accept("SCHEMA")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      String name = tokens.name();
      return new Statement.DropSchema(name, ifExists, cascade());
    }
    if (tokens.accept("MODEL")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new Statement.DropModel(tokens.name(), ifExists);
    }
    RelationKind kind =
        relationKind(
            "TABLE", "VIEW", "MODEL", "INDEX", "SCHEMA", "SEGMENTS", "USER", "GROUP", "ROW FILTER");
    boolean ifExists = tokens.accept("IF", "EXISTS");
    TableName name = tableName();
    boolean purge = kind == RelationKind.TABLE && tokens.accept("PURGE");
    boolean cascade = cascade();
    purge = purge || (kind == RelationKind.TABLE && tokens.accept("PURGE"));
    return new Statement.DropRelation(kind, name, ifExists, cascade, purge);
  }

  private boolean cascade() {
    return !tokens.accept("RESTRICT") && tokens.accept("CASCADE");
  }

  private RelationKind relationKind(String... expected) {
    if (tokens.accept("TABLE") || tokens.accept("EXTERNAL", "TABLE")) {
      return RelationKind.TABLE;
    }
    if (tokens.accept("VIEW")) {
      return RelationKind.VIEW;
    }
    throw Tokens.unexpected(tokens.next(), expected);
  }

  private Statement set() throws ParseException {
    if (tokens.accept("TIME", "ZONE")) {
      return new Statement.SetOption("time_zone", value());
    }
    StringBuilder name = new StringBuilder(Names.fold(tokens.name()));
    // The rest of a property of Spark's is case-sensitive, and may have any word.
    while (tokens.accept(".")) {
      name.append('.').append(value());
    }
    if (!tokens.accept("=") && !tokens.accept("TO")) {
      throw Tokens.unexpected(tokens.next(), "=", "TO");
    }
    return new Statement.SetOption(name.toString(), value());
  }

  /** Text in quotes, a number, or any word. */
  private String value() throws ParseException {
    Token first = tokens.next();
    if (first.kind == GrammarConstants.QUOTED_STRING) {
      return tokens.text();
    }
    if (first.kind == GrammarConstants.QUOTED_IDENTIFIER) {
      return tokens.name();
    }
    tokens.accept("-");
    String image = tokens.next().image;
    if (tokens.next().kind == GrammarConstants.EOF || !Character.isLetterOrDigit(image.charAt(0))) {
      throw Tokens.unexpected(tokens.next(), "a word", "a number", "text in single quotes");
    }
    grammar.getNextToken();
    return tokens.since(first);
  }

  private Statement show() throws ParseException {
    if (tokens.accept("ROW")) {
      tokens.expect("FILTERS");
      return new Statement.Show(Statement.Listing.FILTERS);
    }
    if (!tokens.accept("CREATE")) {
      return new Statement.Show(tokens.oneOf(Statement.Listing.values()));
    }
    if (tokens.accept("MODEL")) {
      return new Statement.ShowCreateModel(tokens.name());
    }
    return new Statement.ShowCreateRelation(relationKind("TABLE", "VIEW", "MODEL"), tableName());
  }

  private TableName tableName() throws ParseException {
    return tableName(grammar.CompoundIdentifier(), schema);
  }

  /** A name of one, two or three parts. The only catalog is "halite". */
  public static TableName tableName(SqlIdentifier name) {
    return tableName(name, TableName.DEFAULT_SCHEMA);
  }

  static TableName tableName(SqlIdentifier name, String schema) {
    List<String> parts = name.names;
    int size = parts.size();
    if (name.isStar() || size > 3 || (size == 3 && !Names.same(parts.get(0), "halite"))) {
      throw SourceText.error(
          ErrorCode.UNDEFINED_TABLE,
          name.getParserPosition(),
          name + " is not of the form table, schema.table or halite.schema.table");
    }
    return size == 1
        ? new TableName(schema, parts.get(0))
        : new TableName(parts.get(size - 2), parts.get(size - 1));
  }

  private RuntimeException error(ErrorCode code, String message) {
    return SourceText.error(code, Tokens.position(grammar.token), message);
  }
}
