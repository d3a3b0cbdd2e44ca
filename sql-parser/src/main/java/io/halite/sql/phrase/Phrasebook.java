package io.halite.sql.phrase;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.phrase.Phrase.Unread;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.validate.QueryAnalyzer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The meanings of the phrases of recent aggregate queries. People and BI tools ask new queries in
 * old words, and such a query is put together with no parsing and no validation.
 *
 * <p>A phrase is analyzed once a query comes whose phrases have all been seen before, so one that
 * is never repeated costs nothing. Any thread may use this.
 */
public final class Phrasebook {
  private static final int BYTES_PER_PHRASE = 320;
  private static final int BYTES_PER_CHARACTER = 12;

  /** The place of a phrase in its query. */
  public enum Role {
    TABLES,
    ITEM,
    CONDITION,
    KEY,
    ORDER,
    LIMIT
  }

  /** A phrase's text, with the scope and the FROM clause, on which alone its meaning depends. */
  public record Key(String tables, Role role, String text) {
    // A record's own two go through method handles, which are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && role == key.role
          && text.equals(key.text)
          && tables.equals(key.tables);
    }

    @Override
    public int hashCode() {
      return tables.hashCode() * 31 + text.hashCode() + role.ordinal();
    }
  }

  private final Map<Key, Phrase> phrases;
  private final Interner<String> texts = Interners.newWeakInterner();

  /** The map is a concurrent one, which may forget any entry. */
  public Phrasebook(Map<Key, Phrase> phrases) {
    this.phrases = phrases;
  }

  /** About how much memory an entry holds. */
  public static int bytes(Key key, Phrase phrase) {
    // The text of the tables is one object, and counts once.
    int characters = key.role == Role.TABLES ? key.tables.length() : key.text.length();
    int plan = phrase instanceof Phrase.Tables tables ? tables.plan().length() : 0;
    return BYTES_PER_PHRASE + BYTES_PER_CHARACTER * (characters + plan);
  }

  /**
   * What {@link QueryAnalyzer} would make of the statement, or null if it has to.
   *
   * @param scope equal only for statements whose analyzers see the same tables under the same names
   */
  public @Nullable AnalyzedQuery analyze(
      LiftedSql lifted, String scope, Supplier<QueryAnalyzer> analyzer) {
    Outline outline = Outline.of(lifted);
    return outline == null ? null : new Lookup(outline, scope, analyzer).assemble(lifted);
  }

  /** The phrases of one statement. */
  private final class Lookup {
    private final Outline outline;
    private final String scopedTables;
    private final Supplier<QueryAnalyzer> analyzer;
    private final List<Entry> unread = new ArrayList<>(0);
    private final Entry tables;
    private boolean usable = true;

    Lookup(Outline outline, String scope, Supplier<QueryAnalyzer> analyzer) {
      this.outline = outline;
      this.scopedTables = texts.intern(scope + "\0" + outline.tables);
      this.analyzer = analyzer;
      this.tables = new Entry(Role.TABLES, "");
    }

    @Nullable AnalyzedQuery assemble(LiftedSql lifted) {
      List<Entry> items = new ArrayList<>();
      for (String item : outline.items) {
        items.add(find(Role.ITEM, item, (reader, rows) -> reader.item(rows, item)));
      }
      List<Entry> conditions = new ArrayList<>();
      for (Outline.Condition each : outline.conditions) {
        conditions.add(
            find(Role.CONDITION, each.shape(), (reader, rows) -> reader.condition(rows, each)));
      }
      List<Entry> keys = new ArrayList<>();
      for (String key : outline.keys) {
        int item = ordinal(key);
        keys.add(
            item >= 0
                ? items.get(item)
                : find(Role.KEY, key, (reader, rows) -> reader.key(rows, key)));
      }
      List<Entry> orders = new ArrayList<>();
      int[] ordered = new int[outline.orders.size()];
      for (Outline.Order order : outline.orders) {
        int position = likelyItem(order.subject());
        ordered[orders.size()] = position;
        if (position < 0) {
          return null;
        }
        String item = outline.items.get(position);
        String text =
            (ordinal(order.subject()) >= 0 ? "1" : order.subject()) + " " + order.direction();
        orders.add(
            find(Role.ORDER, item + "\0" + text, (reader, rows) -> reader.order(item, text)));
      }
      Entry limit =
          outline.limit.isEmpty()
              ? null
              : find(Role.LIMIT, outline.limit, (reader, rows) -> reader.limit(outline.limit));
      if (!usable || !readTheRest()) {
        return null;
      }

      Assembly query = new Assembly((Phrase.Tables) tables.phrase);
      for (int i = 0; i < conditions.size(); i++) {
        query.where(
            (Phrase.Expression) conditions.get(i).phrase, outline.conditions.get(i).firstLiteral());
      }
      boolean fits = true;
      for (Entry key : keys) {
        fits = fits && query.groupBy(key.key.text, key.phrase);
      }
      for (Entry item : items) {
        fits = fits && query.select(item.key.text, (Phrase.Item) item.phrase);
      }
      for (int i = 0; i < ordered.length; i++) {
        fits = fits && query.orderBy(ordered[i], (Phrase.Order) orders.get(i).phrase);
      }
      return fits ? query.finish(limit == null ? null : (Phrase.Limit) limit.phrase, lifted) : null;
    }

    /** The position of the item that a number stands for, or -1. */
    private int ordinal(String text) {
      boolean isNumber = !text.isEmpty() && text.length() <= 2;
      for (int i = 0; isNumber && i < text.length(); i++) {
        isNumber = text.charAt(i) >= '0' && text.charAt(i) <= '9';
      }
      int number = isNumber ? Integer.parseInt(text) : 0;
      return number <= outline.items.size() ? number - 1 : -1;
    }

    /** Only a guess at what an order is by, which {@link PhraseReader#order} checks. */
    private int likelyItem(String subject) {
      if (subject.isEmpty() || Character.isDigit(subject.charAt(0))) {
        return ordinal(subject);
      }
      int found = -1;
      for (int i = 0; i < outline.items.size(); i++) {
        String item = outline.items.get(i);
        int before = item.length() - subject.length() - 1;
        if (item.endsWith(subject) && (before < 0 || " .".indexOf(item.charAt(before)) >= 0)) {
          return i;
        }
        found = found < 0 && item.startsWith(subject + " ") ? i : found;
      }
      return found;
    }

    private Entry find(Role role, String text, Reading reading) {
      Entry entry = new Entry(role, text);
      if (entry.phrase == Unread.SEEN_ONCE) {
        entry.reading = reading;
        unread.add(entry);
      }
      return entry;
    }

    private boolean readTheRest() {
      if (unread.isEmpty() && tables.phrase instanceof Phrase.Tables) {
        return true;
      }
      PhraseReader reader = new PhraseReader(analyzer.get(), outline.tables);
      if (tables.phrase == Unread.SEEN_ONCE) {
        tables.learn(reader.tables());
      }
      for (int i = 0; usable && i < unread.size(); i++) {
        Entry entry = unread.get(i);
        entry.learn(entry.reading.apply(reader, (Phrase.Tables) tables.phrase));
      }
      return usable;
    }

    private final class Entry {
      final Key key;
      Phrase phrase;
      Reading reading = (reader, rows) -> null;

      Entry(Role role, String text) {
        key = new Key(scopedTables, role, text);
        Phrase known = phrases.get(key);
        phrase = known == null ? Unread.SEEN_ONCE : known;
        usable &= known != null && known != Unread.UNUSABLE;
        if (known == null) {
          phrases.putIfAbsent(key, phrase);
        }
      }

      void learn(@Nullable Phrase meaning) {
        phrase = meaning == null ? Unread.UNUSABLE : meaning;
        usable &= meaning != null;
        phrases.put(key, phrase);
      }
    }
  }

  private interface Reading {
    @Nullable Phrase apply(PhraseReader reader, Phrase.Tables rows);
  }
}
