package io.halite.sql.parser;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.halite.segment.SegmentChoice;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.Statement;
import io.halite.sql.statement.Statement.SegmentChange;
import io.halite.sql.statement.Statement.TimeRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the statements that build cubes and look after their segments and jobs. */
final class UpkeepReader {
  private final Tokens tokens;

  private UpkeepReader(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Reads nothing and gives null if some other statement comes next. */
  static @Nullable Statement read(Tokens tokens) throws ParseException {
    return new UpkeepReader(tokens).statement();
  }

  private @Nullable Statement statement() throws ParseException {
    if (tokens.accept("BUILD")) {
      if (!tokens.accept("MODEL")) {
        throw Tokens.unexpected(tokens.next(), "MODEL", "INDEX");
      }
      String model = tokens.name();
      TimeRange range = range();
      boolean force = tokens.accept("FORCE");
      boolean async = tokens.accept("ASYNC");
      return new Statement.BuildModel(model, range, force || tokens.accept("FORCE"), async);
    }
    if (tokens.accept("MERGE")) {
      return new Statement.MergeSegments(segmentsOf(), range(), tokens.accept("ASYNC"));
    }
    boolean dropsSegments =
        tokens.at("DROP") && tokens.grammar().getToken(2).image.equalsIgnoreCase("SEGMENTS");
    if (dropsSegments || tokens.at("FREEZE") || tokens.at("THAW")) {
      SegmentChange change = tokens.oneOf(SegmentChange.values());
      String model = segmentsOf();
      TimeRange range = range();
      return new Statement.ChangeSegments(
          change, model, range, change == SegmentChange.DROP && tokens.accept("FORCE"));
    }
    if (tokens.accept("CANCEL")) {
      return new Statement.CancelJob(job());
    }
    if (tokens.accept("RETRY")) {
      return new Statement.RetryJob(job(), tokens.accept("ASYNC"));
    }
    if (tokens.accept("BACKUP")) {
      tokens.expect("TO");
      return new Statement.Backup(tokens.text());
    }
    return null;
  }

  private String segmentsOf() throws ParseException {
    tokens.expect("SEGMENTS");
    tokens.expect("OF");
    return tokens.name();
  }

  private TimeRange range() throws ParseException {
    boolean undated = tokens.accept("UNDATED");
    String from = !undated && tokens.accept("FROM") ? time() : null;
    String to = !undated && tokens.accept("TO") ? time() : null;
    Map<String, List<@Nullable String>> values = new LinkedHashMap<>();
    for (boolean more = tokens.accept("WHERE"); more; more = tokens.accept("AND")) {
      Token name = tokens.next();
      if (values.put(tokens.name(), values()) != null) {
        throw Tokens.unexpected(name, "another column");
      }
    }
    return new TimeRange(from, to, new SegmentChoice(undated, values));
  }

  private List<@Nullable String> values() throws ParseException {
    List<@Nullable String> values = new ArrayList<>();
    if (tokens.accept("IS", "NULL")) {
      values.add(null);
    } else if (tokens.accept("=")) {
      values.add(value());
    } else if (tokens.accept("IN", "(")) {
      do {
        values.add(tokens.accept("NULL") ? null : value());
      } while (tokens.accept(","));
      tokens.expect(")");
    } else {
      throw Tokens.unexpected(tokens.next(), "=", "IN", "IS NULL");
    }
    return values;
  }

  /** The text of a literal, which the column's type will read. */
  private String value() throws ParseException {
    String sign = tokens.accept("-") ? "-" : "";
    if (!sign.isEmpty()
        || tokens.at("TRUE")
        || tokens.at("FALSE")
        || Doubles.tryParse(tokens.next().image) != null) {
      return sign + tokens.grammar().getNextToken().image;
    }
    return time();
  }

  private String time() throws ParseException {
    if (!tokens.accept("DATE")) {
      tokens.accept("TIMESTAMP");
    }
    return tokens.text();
  }

  private long job() {
    tokens.expect("JOB");
    Long id = Longs.tryParse(tokens.next().image);
    if (id == null) {
      throw Tokens.unexpected(tokens.next(), "a job_id from sys.jobs");
    }
    tokens.grammar().getNextToken();
    return id;
  }
}
