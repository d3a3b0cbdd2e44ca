package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads what follows the word COPY. */
final class CopyReader {
  private CopyReader() {}

  static Statement.Copy read(Tokens tokens) throws ParseException {
    Statement.Query query;
    String sql;
    if (tokens.accept("(")) {
      Token first = tokens.next();
      query = tokens.query();
      sql = tokens.since(first);
      tokens.expect(")");
    } else {
      Token first = tokens.next();
      TableNames.of(tokens.grammar().CompoundIdentifier());
      String table = tokens.since(first);
      String columns =
          tokens.at("(")
              ? names(tokens).stream().map(Names::quote).collect(Collectors.joining(", "))
              : "*";
      sql = "SELECT " + columns + " FROM " + table;
      query = StatementParser.parseQuery(sql);
    }
    if (tokens.at("FROM")) {
      throw SourceText.error(
          ErrorCode.NOT_SUPPORTED,
          Tokens.position(tokens.next()),
          "tables are read-only; CREATE EXTERNAL TABLE reads a file where it is");
    }
    tokens.expect("TO");
    String target = tokens.text();
    Map<String, String> options = new LinkedHashMap<>();
    List<String> partitionBy = new ArrayList<>();
    if (tokens.accept("WITH") || tokens.accept("OPTIONS") || tokens.at("(")) {
      tokens.expect("(");
      do {
        Token start = tokens.next();
        String name = Names.fold(tokens.value());
        tokens.accept("=");
        String setting = "true";
        if (name.equals("partition_by")) {
          partitionBy.addAll(tokens.at("(") ? names(tokens) : List.of(tokens.name()));
        } else if (tokens.accept("*")) {
          setting = "*";
        } else if (!tokens.at(",") && !tokens.at(")")) {
          setting = tokens.value();
        }
        if (options.put(name, setting) != null) {
          throw SourceText.error(
              ErrorCode.SYNTAX_ERROR,
              Tokens.position(start),
              "the option " + name + " is given twice");
        }
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return new Statement.Copy(query, sql, target, options, partitionBy);
  }

  private static List<String> names(Tokens tokens) throws ParseException {
    List<String> names = new ArrayList<>();
    tokens.expect("(");
    do {
      names.add(tokens.name());
    } while (tokens.accept(","));
    tokens.expect(")");
    return names;
  }
}
