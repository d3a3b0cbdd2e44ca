package io.halite.sql.parser;

import static java.util.stream.Collectors.joining;

import io.halite.error.ErrorCode;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelJson;
import io.halite.segment.SegmentChoice;
import io.halite.sql.parser.generated.Grammar;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.Statement;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.sql.statement.Statement.RelationKind;
import io.halite.sql.text.SourceText;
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

/** Reads what follows CREATE and DROP, for schemas, tables, views and models. */
final class DefinitionReader {
  private final Tokens tokens;
  private final Grammar grammar;
  private final String schema;

  DefinitionReader(Tokens tokens, String schema) {
    this.tokens = tokens;
    this.grammar = tokens.grammar();
    this.schema = schema;
  }

  Statement create() throws ParseException {
    boolean replace = tokens.accept("OR", "REPLACE");
    // After a query that ends in a table's name, the word would be taken for an alias.
    boolean force = replace && tokens.accept("FORCE");
    Statement create = create(replace);
    return force || (replace && tokens.accept("FORCE")) ? new Statement.Forced(create) : create;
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
    if (tokens.at("FROM")) {
      throw Tokens.syntaxError(
          tokens.next(), ": the JSON has the model's name, so write FROM straight after MODEL");
    }
    ModelDefinition definition = ModelReader.read(name, tokens, schema);
    refuseParameters("a model");
    return new Statement.CreateModel(definition, ifExists);
  }

  /** What follows EXPLAIN: a model to build, or one that is only proposed. */
  Statement explainedModel() throws ParseException {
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
    TableName name = tokens.tableName(schema);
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
      String name = Names.fold(tokens.value());
      tokens.accept("=");
      if (options.put(name, tokens.value()) != null) {
        throw error(ErrorCode.SYNTAX_ERROR, "the option " + name + " is given twice");
      }
    } while (tokens.accept(","));
    tokens.expect(")");
    return options;
  }

  private Statement createView(IfExists ifExists) throws ParseException {
    TableName name = tokens.tableName(schema);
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
    tokens.query();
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

  Statement drop() throws ParseException {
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
    TableName name = tokens.tableName(schema);
    boolean purge = kind == RelationKind.TABLE && tokens.accept("PURGE");
    boolean cascade = cascade();
    purge = purge || (kind == RelationKind.TABLE && tokens.accept("PURGE"));
    return new Statement.DropRelation(kind, name, ifExists, cascade, purge);
  }

  private boolean cascade() {
    return !tokens.accept("RESTRICT") && tokens.accept("CASCADE");
  }

  RelationKind relationKind(String... expected) {
    if (tokens.accept("TABLE") || tokens.accept("EXTERNAL", "TABLE")) {
      return RelationKind.TABLE;
    }
    if (tokens.accept("VIEW")) {
      return RelationKind.VIEW;
    }
    throw Tokens.unexpected(tokens.next(), expected);
  }

  private RuntimeException error(ErrorCode code, String message) {
    return SourceText.error(code, Tokens.position(grammar.token), message);
  }
}
