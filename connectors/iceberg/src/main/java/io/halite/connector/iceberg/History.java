package io.halite.connector.iceberg;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.ManagedTables.Compaction;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A table's compactions. Iceberg promises that a {@code replace} snapshot has its parent's rows, so
 * the files that only one of the two has hold the same rows as those that only the other has.
 */
final class History {
  /** What a snapshot took away, which its own manifests say. */
  private record Removed(Set<String> dataFiles, boolean anyDeletes) {
    boolean mayInclude(FileVersion file) {
      return dataFiles.contains(file.path()) || (anyDeletes && !file.isWrittenOnce());
    }
  }

  // Both are by snapshot id.
  private final Map<Long, Removed> removed = new HashMap<>();
  private final Map<Long, List<Compaction>> compactions = new HashMap<>();

  /** Newest first, those that replaced one of these versions or a file that came from one. */
  synchronized List<Compaction> compactions(Snapshots snapshots, Set<FileVersion> missing) {
    Table table = snapshots.table();
    removed.keySet().removeIf(id -> table.snapshot(id) == null);
    compactions.keySet().retainAll(removed.keySet());
    Set<FileVersion> followed = new HashSet<>(missing);
    List<Compaction> found = new ArrayList<>();
    for (Snapshot snapshot :
        Lists.reverse(Lists.newArrayList(SnapshotUtil.currentAncestors(table)))) {
      Snapshot parent = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
      // The files that it replaced last only as long as its parent does.
      if (parent == null || !DataOperations.REPLACE.equals(snapshot.operation())) {
        continue;
      }
      Removed gone =
          removed.computeIfAbsent(snapshot.snapshotId(), id -> removedBy(table, snapshot));
      if (followed.stream().noneMatch(gone::mayInclude)) {
        continue;
      }
      for (Compaction compaction :
          compactions.computeIfAbsent(
              snapshot.snapshotId(),
              id -> between(snapshots.files(parent), snapshots.files(snapshot)))) {
        if (compaction.before().stream().map(SourceFile::version).anyMatch(followed::contains)) {
          compaction.after().forEach(file -> followed.add(file.version()));
          found.add(compaction);
        }
      }
    }
    Collections.reverse(found);
    return found;
  }

  private static Removed removedBy(Table table, Snapshot snapshot) {
    SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
    Set<String> paths = new HashSet<>();
    changes.removedDataFiles().forEach(file -> paths.add(file.location()));
    return new Removed(paths, changes.removedDeleteFiles().iterator().hasNext());
  }

  /** Rows stay in their partition, unless the files have been given another spec. */
  private static List<Compaction> between(List<SourceFile> parent, List<SourceFile> child) {
    Set<SourceFile> old = new LinkedHashSet<>(parent);
    Set<SourceFile> now = new LinkedHashSet<>(child);
    Set<SourceFile> changed = Sets.symmetricDifference(old, now);
    boolean oneSpec =
        changed.stream().map(file -> DataDetails.of(file).partition().get(0)).distinct().count()
            == 1;
    Map<List<?>, Compaction> byPartition = new LinkedHashMap<>();
    for (SourceFile file : changed) {
      Compaction part =
          byPartition.computeIfAbsent(
              oneSpec ? DataDetails.of(file).partition() : List.of(),
              absent -> new Compaction(new ArrayList<>(), new ArrayList<>()));
      (old.contains(file) ? part.before() : part.after()).add(file);
    }
    // A writer that broke the promise in one place is believed in none.
    return byPartition.values().stream().allMatch(History::mayKeepRows)
        ? List.copyOf(byPartition.values())
        : List.of();
  }

  /** As far as counts show. A file with deletes has at most the rows that its manifest says. */
  private static boolean mayKeepRows(Compaction compaction) {
    return fewest(compaction.before()) <= most(compaction.after())
        && fewest(compaction.after()) <= most(compaction.before());
  }

  private static long most(List<SourceFile> files) {
    return files.stream().mapToLong(file -> DataDetails.of(file).rows()).sum();
  }

  private static long fewest(List<SourceFile> files) {
    return most(files.stream().filter(file -> DataDetails.of(file).deletes().isEmpty()).toList());
  }
}
