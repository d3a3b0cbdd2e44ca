package io.halite.sql.parser;

import com.google.common.primitives.Longs;
import io.halite.error.ErrorCode;
import io.halite.model.AggregationGroup;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Index;
import io.halite.model.ModelDefinition.TableIndex;
import io.halite.model.ModelEdit;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads ALTER MODEL and CREATE ADVISED MODEL, keeping the user's text of each expression. */
final class ModelEditReader {
  private final Tokens tokens;

  private ModelEditReader(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Reads nothing and gives null if some other statement comes next. */
  static @Nullable Statement read(Tokens tokens, String schema) throws ParseException {
    Statement statement;
    if (tokens.accept("ALTER", "MODEL")) {
      statement = new ModelEditReader(tokens).alter();
    } else if (tokens.accept("CREATE", "ADVISED", "MODEL")) {
      statement =
          new Statement.CreateModel(
              advised(ModelReader.read(tokens.name(), tokens, schema)), Statement.IfExists.FAIL);
    } else {
      return null;
    }
    if (tokens.grammar().parameterCount() > 0) {
      throw ErrorCode.UNDEFINED_PARAMETER.error("a model cannot have parameters");
    }
    return statement;
  }

  /** The query's one index becomes the advisor's. One that only counts all rows is the default. */
  private static ModelDefinition advised(ModelDefinition written) {
    List<String> dimensions = List.of();
    for (AggregationGroup group : written.aggregationGroups()) {
      dimensions = group.includes();
      if (!group.mandatory().containsAll(dimensions)) {
        throw ErrorCode.INVALID_DEFINITION.error(
            "an ADVISED model starts with one index, so it has no ROLLUP or CUBE");
      }
    }
    List<String> measures =
        written.measures().values().stream()
            .filter(sql -> !sql.equalsIgnoreCase("COUNT(*)"))
            .toList();
    return written.asAdvised(
        dimensions.isEmpty() && measures.isEmpty()
            ? List.of()
            : List.of(
                new AggregateIndex(
                    dimensions, measures, Arrangement.DEFAULT, /* advised= */ true)));
  }

  private Statement alter() throws ParseException {
    String model = tokens.name();
    List<ModelEdit> edits = new ArrayList<>();
    do {
      edits.add(edit());
    } while (tokens.accept(","));
    Statement alter = new Statement.AlterModel(model, edits);
    return tokens.accept("FORCE") ? new Statement.Forced(alter) : alter;
  }

  private ModelEdit edit() throws ParseException {
    if (tokens.accept("ADD", "MEASURE")) {
      String name = tokens.name();
      tokens.expect("AS");
      Token first = tokens.next();
      tokens.grammar().WholeExpression();
      return new ModelEdit.AddMeasure(name, tokens.since(first));
    }
    if (tokens.accept("ADD")) {
      return new ModelEdit.AddIndex(index());
    }
    if (!tokens.accept("DROP")) {
      throw Tokens.unexpected(tokens.next(), "ADD", "DROP");
    }
    if (tokens.accept("MEASURE")) {
      return new ModelEdit.DropMeasure(tokens.name());
    }
    if (!tokens.accept("LAYOUT")) {
      throw Tokens.unexpected(tokens.next(), "LAYOUT", "MEASURE");
    }
    Long id = Longs.tryParse(tokens.next().image);
    if (id == null) {
      throw Tokens.unexpected(tokens.next(), "a layout_id from sys.layouts");
    }
    tokens.grammar().getNextToken();
    return new ModelEdit.DropLayout(id);
  }

  private Index index() throws ParseException {
    boolean advised = tokens.accept("ADVISED");
    if (tokens.accept("TABLE", "INDEX")) {
      List<String> columns = list(/* ofMeasures= */ false);
      Arrangement arrangement = arrangement();
      return new TableIndex(columns, clause("BLOOM"), arrangement, advised);
    }
    if (!tokens.accept("INDEX")) {
      throw Tokens.unexpected(tokens.next(), "INDEX", "TABLE INDEX", "MEASURE");
    }
    List<String> dimensions = list(/* ofMeasures= */ false);
    List<String> measures = tokens.accept("MEASURES") ? list(/* ofMeasures= */ true) : null;
    return new AggregateIndex(dimensions, measures, arrangement(), advised);
  }

  private Arrangement arrangement() throws ParseException {
    return new Arrangement(clause("SORT", "BY"), clause("SHARD", "BY"), clause("PARTITION", "BY"));
  }

  private List<String> clause(String... words) throws ParseException {
    return tokens.accept(words) ? list(/* ofMeasures= */ false) : List.of();
  }

  /** A measure's name is kept without its quotes, and anything else as SQL. */
  private List<String> list(boolean ofMeasures) throws ParseException {
    List<String> texts = new ArrayList<>();
    tokens.expect("(");
    if (tokens.accept(")")) {
      return texts;
    }
    do {
      Token first = tokens.next();
      SqlNode item = tokens.grammar().WholeExpression();
      texts.add(
          ofMeasures && item instanceof SqlIdentifier name && name.isSimple()
              ? name.getSimple()
              : tokens.since(first));
    } while (tokens.accept(","));
    tokens.expect(")");
    return texts;
  }
}
