package io.halite.storage.scan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.type.Column;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * What a scan wants of a file. Columns are numbered as the table's are.
 *
 * @param table all of the table's columns
 * @param columns those that may be read
 * @param inFolders those whose values come from the file's path, and are never read from it
 * @param constraints for some of the others, the values outside which no row is wanted
 * @param rowGroups those that may have wanted rows, numbered from zero among those with any row
 */
public record FileScan(
    List<Column> table,
    List<Integer> columns,
    IntPredicate inFolders,
    Map<Integer, ValueSet> constraints,
    Execution execution,
    IntPredicate rowGroups) {}
