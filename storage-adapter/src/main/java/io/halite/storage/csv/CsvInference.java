package io.halite.storage.csv;

import com.google.common.collect.Maps;
import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Selection;
import io.halite.error.ErrorCode;
import io.halite.storage.text.Cells;
import io.halite.storage.text.Pieces;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.TypeGuess;
import io.halite.table.Names;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One reading of every record of a table's files, so that no later one can fail to fit its columns.
 */
final class CsvInference {
  private final List<CsvFile> files;
  private final Spelling spelling;

  /** By the first spelling of each name. */
  private final Map<String, TypeGuess> guesses = new TreeMap<>(Comparator.comparing(Names::fold));

  private final List<String> names = new ArrayList<>();

  CsvInference(List<CsvFile> files, Spelling spelling, Execution execution) {
    this.files = files;
    this.spelling = spelling;
    List<Runnable> tasks = new ArrayList<>();
    for (CsvFile file : files) {
      execution.checkCancelled();
      for (String name : file.layout().names().names()) {
        if (guesses.putIfAbsent(name, new TypeGuess(spelling)) == null) {
          names.add(name);
        }
      }
      for (int i = 0; i < file.pieces(execution).count(); i++) {
        int piece = i;
        tasks.add(() -> read(file, piece, execution));
      }
    }
    Pieces.readAll(tasks, execution);
  }

  /** In the order of the columns. */
  Map<String, TypeGuess> guesses() {
    return Maps.toMap(names, this::guess);
  }

  /** Without the empty column that a separator at the end of each line makes. */
  List<Column> columns() {
    Set<String> named = new HashSet<>();
    for (CsvFile file : files) {
      CsvLayout layout = file.layout();
      List<String> own = layout.names().names();
      if (file.options().headerAssumed()) {
        layout.checkHeader(
            own.stream().map(name -> guess(name).type()).toList(), spelling, file.text().path());
      }
      named.addAll(file.options().header() ? own.subList(0, layout.namedWidth()) : own);
    }
    return names.stream()
        .filter(name -> named.contains(name) || !guess(name).isEmpty())
        .map(name -> new Column(name, guess(name).type()))
        .toList();
  }

  private TypeGuess guess(String name) {
    return Objects.requireNonNull(guesses.get(name));
  }

  private void read(CsvFile file, int piece, Execution execution) {
    List<String> own = file.layout().names().names();
    List<TypeGuess> found =
        Stream.generate(() -> new TypeGuess(spelling)).limit(own.size()).toList();
    Pieces pieces = file.pieces(execution);
    boolean watchesTotals =
        piece == pieces.count() - 1
            && own.size() > 1
            && file.options().totals() == CsvOptions.Totals.UNKNOWN;
    try (Cells cells = new Cells(own.size(), execution);
        CsvRecords records =
            new CsvRecords(
                file,
                pieces.range(piece, execution),
                Selection.range(0, own.size()),
                cells,
                watchesTotals,
                execution)) {
      do {
        execution.checkCancelled();
        cells.clear();
        records.fill();
        for (int field = 0; field < own.size(); field++) {
          cells.addTo(found.get(field), field);
        }
      } while (cells.rows() > 0);
      String total = records.totalAtEnd();
      if (total != null) {
        throw ErrorCode.BAD_FILE_FORMAT.error(
            total
                + ": the last row looks like a total of the others, which sums would count twice;"
                + " leave it out with OPTIONS (totals 'skip'), or read it with OPTIONS (totals"
                + " 'keep')");
      }
    }
    synchronized (this) {
      for (int field = 0; field < own.size(); field++) {
        guess(own.get(field)).addAll(found.get(field));
      }
    }
  }
}
