package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.AccessChange;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.stream.Stream;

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
  private final DefinitionReader definitions;
  private final String schema;

  private StatementReader(Tokens tokens, String schema) {
    this.schema = schema;
    this.tokens = tokens;
    this.definitions = new DefinitionReader(tokens, schema);
  }

  public static Statement read(Tokens tokens, String schema) throws ParseException {
    Statement statement = new StatementReader(tokens, schema).statement();
    while (tokens.at(";")) {
      tokens.expect(";");
    }
    return statement;
  }

  private Statement statement() throws ParseException {
    if (atQuery()) {
      return tokens.query();
    }
    Habits.refuse(tokens);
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
      return definitions.create();
    }
    if (tokens.accept("DROP")) {
      Statement drop = definitions.drop();
      return tokens.accept("FORCE") ? new Statement.Forced(drop) : drop;
    }
    if (tokens.accept("REFRESH")) {
      if (tokens.accept("SCHEMA")) {
        Statement refresh = new Statement.RefreshSchema(tokens.name());
        return tokens.accept("FORCE") ? new Statement.Forced(refresh) : refresh;
      }
      tokens.expect("TABLE");
      return new Statement.RefreshTable(tokens.tableName(schema), tokens.accept("FORCE"));
    }
    if (tokens.accept("EXPLAIN")) {
      if (tokens.at("BUILD") || tokens.at("CREATE")) {
        return new Statement.ExplainBuild(definitions.explainedModel());
      }
      boolean analyze = tokens.accept("ANALYZE");
      tokens.accept("PLAN", "FOR");
      return new Statement.Explain(tokens.query(), analyze);
    }
    if (tokens.accept("VERIFY")) {
      if (tokens.accept("MODEL")) {
        return new Statement.VerifyModel(tokens.name());
      }
      if (!atQuery()) {
        throw Tokens.unexpected(tokens.next(), "MODEL", "a query");
      }
      return new Statement.VerifyQuery(tokens.query());
    }
    if (tokens.accept("ADVISE")) {
      return advise();
    }
    if (tokens.accept("COPY")) {
      return CopyReader.read(tokens);
    }
    if (tokens.accept("SET")) {
      return set();
    }
    if (tokens.accept("SHOW")) {
      return show();
    }
    if (tokens.accept("DESCRIBE") || tokens.accept("DESC")) {
      tokens.accept("TABLE");
      return new Statement.Describe(tokens.tableName(schema));
    }
    if (Stream.of("INSERT", "UPDATE", "DELETE", "TRUNCATE").anyMatch(tokens::at)) {
      throw SourceText.error(
          ErrorCode.NOT_SUPPORTED,
          Tokens.position(tokens.next()),
          "tables are read-only; change their files instead");
    }
    throw Tokens.unexpected(tokens.next(), FIRST_WORDS);
  }

  private boolean atQuery() {
    return Stream.of("SELECT", "WITH", "FROM", "(", "VALUES", "TABLE").anyMatch(tokens::at);
  }

  private Statement advise() throws ParseException {
    String file = tokens.accept("FROM") ? tokens.text() : null;
    boolean apply = tokens.accept("APPLY");
    String budget = tokens.accept("BUDGET") ? tokens.text() : null;
    apply = apply || tokens.accept("APPLY");
    if (file != null || !tokens.accept("FOR")) {
      return new Statement.Advise(file, null, budget, apply);
    }
    Token start = tokens.grammar().token;
    Statement.Query query = tokens.query();
    Habits.refuseOptionsAfterQuery(tokens, start);
    return new Statement.Advise(null, query, budget, apply);
  }

  private Statement set() throws ParseException {
    if (tokens.accept("TIME", "ZONE")) {
      return new Statement.SetOption("time_zone", tokens.value());
    }
    StringBuilder name = new StringBuilder(Names.fold(tokens.name()));
    // The rest of a property of Spark's is case-sensitive, and may have any word.
    while (tokens.accept(".")) {
      name.append('.').append(tokens.value());
    }
    if (!tokens.accept("=") && !tokens.accept("TO")) {
      throw Tokens.unexpected(tokens.next(), "=", "TO");
    }
    return new Statement.SetOption(
        name.toString(), tokens.accept("DEFAULT") ? null : tokens.value());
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
    return new Statement.ShowCreateRelation(
        definitions.relationKind("TABLE", "VIEW", "MODEL"), tokens.tableName(schema));
  }
}
