package io.halite.planner.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ExprPrinter;
import io.halite.model.LayoutEntity;
import io.halite.model.ModelDefinition;
import io.halite.storage.file.Pinning;
import io.halite.storage.kept.Meeting;
import io.halite.table.ExternalTable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Hashes of all that decides what a model's files hold. They are stored, so they never change. */
final class Fingerprints {
  private static final int HEX_DIGITS = 32;

  private final Hasher hasher = Hashing.sha256().newHasher();

  private Fingerprints() {}

  static String ofRows(
      FlatTable flat,
      ResolvedModel.@Nullable Partitioning partitioning,
      ModelDefinition definition) {
    Fingerprints print = new Fingerprints();
    print.table(flat.fact().table());
    for (FlatTable.Unnest unnest : flat.unnests()) {
      print.text(unnest.type() + " UNNEST");
      print.expressions(List.of(unnest.rows().list()));
    }
    for (FlatTable.Lookup lookup : flat.lookups()) {
      print.text(lookup.type().name());
      print.table(lookup.member().table());
      print.expressions(lookup.on());
    }
    print.expressions(flat.filter());
    if (partitioning != null && definition.partition() != null) {
      print.expressions(partitioning.expressions());
      print.text(definition.partition().segment().name());
    }
    return print.finish();
  }

  static String ofLayout(ResolvedModel model, LayoutEntity layout) {
    Fingerprints print = new Fingerprints();
    for (List<Integer> ids : List.of(layout.dimensions(), layout.shardBy(), layout.partitionBy())) {
      print.expressions(ids.stream().map(model::dimension).toList());
    }
    if (layout.isTable()) {
      print.expressions(layout.sortBy().stream().map(model::dimension).toList());
      print.expressions(layout.bloom().stream().map(model::dimension).toList());
    }
    for (int id : model.model().indexPlan().indexOf(layout).measures()) {
      AggregateCall call = model.measure(id);
      print.text(call.function().name());
      print.text(call.function().stateType().toString());
      print.expressions(call.arguments());
      print.expressions(call.filter() == null ? List.of() : List.of(call.filter()));
    }
    return print.finish();
  }

  static String ofDictionary(AggregateCall call) {
    Fingerprints print = new Fingerprints();
    print.text(String.valueOf(call.function().dictionaryType()));
    print.expressions(call.arguments());
    return print.finish();
  }

  private void table(ExternalTable table) {
    text(table.format().name());
    // Where kept rows came from makes no difference to them, and their files' names tell them
    // apart.
    boolean kept = table.format().isKept();
    text(kept ? "" : table.location());
    Map<String, String> options =
        kept ? Meeting.optionsOf(table) : Pinning.otherOptions(table.options());
    hasher.putInt(options.size());
    new TreeMap<>(options).forEach((name, value) -> text(name + "=" + value));
    hasher.putInt(table.columns().size());
    boolean byId = options.containsKey(ExternalTable.FIELD_IDS);
    table.columns().forEach(column -> text((byId ? "" : column.name()) + " " + column.type()));
  }

  private void expressions(List<Expr> expressions) {
    hasher.putInt(expressions.size());
    expressions.forEach(expression -> text(ExprPrinter.canonical(expression)));
  }

  private void text(String text) {
    hasher.putInt(text.length()).putString(text, UTF_8);
  }

  private String finish() {
    return hasher.hash().toString().substring(0, HEX_DIGITS);
  }
}
