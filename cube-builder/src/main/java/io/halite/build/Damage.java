package io.halite.build;

import com.google.common.collect.Maps;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.model.LayoutEntity;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.Segment;
import io.halite.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The built files, of those that a build would keep, that are missing or fail their checksums. */
final class Damage {
  private final Set<String> paths = ConcurrentHashMap.newKeySet();
  private final ResolvedModel model;
  private final Map<String, List<DataFile>> lostDictionaries;

  Damage(
      ResolvedModel model, Dataflow dataflow, Scope scope, Storage storage, Execution execution) {
    this.model = model;
    List<DataFile> files = new ArrayList<>(dataflow.dictionaryFiles());
    for (Segment segment : dataflow.segments()) {
      if (scope.builds(segment.range())) {
        segment.runs().forEach(run -> files.addAll(run.files()));
      }
    }
    Parallel.run(
        execution,
        files.size(),
        i -> {
          execution.checkCancelled();
          DataFile file = files.get(i);
          if (storage.damagedFiles().contains(file.path())
              || !storage.writtenFiles().isIntact(file)) {
            paths.add(file.path());
          }
        });
    lostDictionaries = Map.copyOf(Maps.filterValues(dataflow.dictionaries(), this::affects));
  }

  int count() {
    return paths.size();
  }

  boolean affects(List<DataFile> files) {
    return !paths.isEmpty() && files.stream().anyMatch(file -> paths.contains(file.path()));
  }

  /** Whether a layout's bitmaps have lost the dictionary that gave them their meaning. */
  boolean orphans(LayoutEntity layout) {
    return !lostDictionaries.isEmpty() && !dictionaryFilesOf(layout).isEmpty();
  }

  /** The paths of the damaged files among those of a layout's dictionaries. */
  List<String> dictionaryFilesOf(LayoutEntity layout) {
    return model.model().indexPlan().indexOf(layout).measures().stream()
        .filter(id -> model.measure(id).function().dictionaryType() != null)
        .flatMap(id -> lostDictionaries.getOrDefault(model.dictionaryName(id), List.of()).stream())
        .map(DataFile::path)
        .filter(paths::contains)
        .toList();
  }
}
