package io.halite.sql.parser;

import com.google.common.primitives.Doubles;
import io.halite.error.ErrorCode;
import io.halite.segment.BloomIndex;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.Statement;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.sql.text.SourceText;
import io.halite.table.TableName;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads CREATE, BUILD and DROP INDEX. */
final class IndexReader {
  private final Tokens tokens;

  private IndexReader(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Reads nothing and gives null if some other statement comes next. */
  static @Nullable Statement read(Tokens tokens, String schema) throws ParseException {
    boolean advised = tokens.accept("CREATE", "ADVISED", "INDEX");
    if (advised || tokens.accept("CREATE", "INDEX")) {
      return new IndexReader(tokens).create(schema, advised);
    }
    if (tokens.accept("BUILD", "INDEX")) {
      return new Statement.BuildIndex(tokens.name());
    }
    if (tokens.accept("DROP", "INDEX")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new Statement.DropIndex(tokens.name(), ifExists);
    }
    return null;
  }

  private Statement create(String schema, boolean advised) throws ParseException {
    IfExists ifExists = tokens.accept("IF", "NOT", "EXISTS") ? IfExists.KEEP : IfExists.FAIL;
    String name = tokens.name();
    tokens.expect("ON");
    TableName table = tokens.tableName(schema);
    if (tokens.accept("USING")) {
      tokens.expect("BLOOM");
    }
    tokens.expect("(");
    List<String> column = new ArrayList<>();
    do {
      column.add(tokens.name());
    } while (tokens.accept("."));
    if (tokens.at(",") || tokens.at("(")) {
      throw SourceText.error(
          ErrorCode.NOT_SUPPORTED,
          Tokens.position(tokens.next()),
          "a Bloom index is on one column, not on several or on an expression; a query can use"
              + " the indexes of several columns together");
    }
    tokens.expect(")");
    double fpp = tokens.accept("WITH") ? fpp() : BloomIndex.DEFAULT_FPP;
    return new Statement.CreateIndex(name, ifExists, table, column, fpp, advised);
  }

  private double fpp() {
    tokens.expect("(");
    tokens.expect("fpp");
    tokens.expect("=");
    Token value = tokens.grammar().getNextToken();
    Double fpp = Doubles.tryParse(value.image);
    if (fpp == null || !(fpp >= BloomIndex.MIN_FPP && fpp <= BloomIndex.MAX_FPP)) {
      throw SourceText.error(
          ErrorCode.INVALID_ARGUMENT,
          Tokens.position(value),
          "fpp, the rate of false positives, must be a number from "
              + BigDecimal.valueOf(BloomIndex.MIN_FPP).stripTrailingZeros().toPlainString()
              + " to "
              + BloomIndex.MAX_FPP);
    }
    tokens.expect(")");
    return fpp;
  }
}
