package io.halite.build;

import com.google.common.math.IntMath;
import io.halite.build.StagedRows.Block;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.storage.StoredDictionary;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Extends a global dictionary on a cluster, before any bitmap is made. Each hash part of the values
 * goes to one task, which numbers the new ones and answers each scan with the ids of its own.
 */
final class ClusterDictionaries {
  private static final int ROWS_PER_PART = 1 << 21;

  /** Ids have 31 bits, so no part then has more than about four million values. */
  private static final int MOST_PARTS = 512;

  /** One hash part's values from each scan, and the committed files that may have them. */
  private record Question(List<Block> values, List<StagedFile> committed) implements Serializable {}

  /** The ids for each scan, and the new entries, numbered as if no other part had any. */
  private record Answer(List<Block> ids, Block added, int offset) implements Serializable {}

  /** The entries of the buckets whose number leaves {@code group} when divided by the groups. */
  private record Filing(int group, List<Answer> answers, List<StagedFile> moved)
      implements Serializable {}

  private final Crew crew;
  private final Dictionaries dictionaries;
  private final Stage stage;

  ClusterDictionaries(Crew crew, Dictionaries dictionaries, Stage stage) {
    this.crew = crew;
    this.dictionaries = dictionaries;
    this.stage = stage;
  }

  /** The ids, ascending, of the stored measures that need a dictionary. */
  static List<Integer> measuresOf(ResolvedModel model) {
    return model.model().indexPlan().indexes().stream()
        .flatMap(index -> index.measures().stream())
        .distinct()
        .filter(id -> model.measure(id).function().dictionaryType() != null)
        .sorted()
        .toList();
  }

  /** By the names of their dictionaries. */
  static Map<String, DataType> typesOf(ResolvedModel model) {
    Map<String, DataType> types = new HashMap<>();
    for (int id : measuresOf(model)) {
      types.put(model.dictionaryName(id), model.measure(id).function().dictionaryType());
    }
    return types;
  }

  /** A power of two, as the number of buckets is, so that one always divides the other. */
  static int partCount(int scans, long rows, Dictionaries dictionaries) {
    long committed = dictionaries.files().values().stream().mapToLong(DataFile::totalRows).sum();
    long wanted = Math.max(scans, (rows + committed) / ROWS_PER_PART);
    return IntMath.ceilingPowerOfTwo((int) Math.min(MOST_PARTS, wanted));
  }

  /**
   * Adds the new values to the dictionary, and gives each scan its ids.
   *
   * @param values by scan and then by part
   * @param written hears of each new file
   */
  List<TaskIds> extend(
      String name, DataType type, List<List<Block>> values, Consumer<DataFile> written) {
    List<DataFile> before = dictionaries.files().getOrDefault(name, List.of());
    List<StagedFile> sent = crew.send(before);
    int parts = values.get(0).size();
    List<Question> questions = new ArrayList<>();
    for (int part = 0; part < parts; part++) {
      int own = part;
      questions.add(
          new Question(Lists.map(values, scan -> scan.get(own)), overlapping(sent, part, parts)));
    }
    int committed = Math.toIntExact(DataFile.totalRows(before));
    List<Answer> answers = new ArrayList<>();
    long size = committed;
    for (Answer answer :
        crew.run(
            "number values",
            (question, site) -> answer(type, committed, question, site),
            questions,
            part -> stage.advance(1))) {
      answers.add(new Answer(answer.ids, answer.added, (int) (size - committed)));
      size += answer.added.rows();
    }
    if (size > Integer.MAX_VALUE) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "an exact distinct count has "
              + size
              + " values, and the limit is 2,147,483,647; use APPROX_COUNT_DISTINCT");
    }
    if (size > committed) {
      file(name, type, (int) size, sent, answers).forEach(written);
    }
    stage.advance(1);
    List<TaskIds> ids = new ArrayList<>();
    for (List<Block> own : values) {
      List<TaskIds.Part> replies = new ArrayList<>();
      for (Answer answer : answers) {
        replies.add(
            new TaskIds.Part(own.get(replies.size()), answer.ids.get(ids.size()), answer.offset));
      }
      ids.add(new TaskIds(type, committed, replies));
    }
    return ids;
  }

  private List<DataFile> file(
      String name, DataType type, int size, List<StagedFile> sent, List<Answer> answers) {
    List<DataFile> before = Lists.map(sent, StagedFile::file);
    int buckets = Dictionaries.bucketCount(size);
    boolean anew = Dictionaries.isRewritten(before, buckets);
    int groups = Math.min(buckets, answers.size());
    List<Filing> filings = new ArrayList<>();
    for (int group = 0; group < groups; group++) {
      List<Answer> own = new ArrayList<>();
      for (int part = group; part < answers.size(); part += groups) {
        own.add(new Answer(List.of(), answers.get(part).added, answers.get(part).offset));
      }
      filings.add(new Filing(group, own, anew ? overlapping(sent, group, groups) : List.of()));
    }
    String prefix = name + "-" + size;
    List<StagedFile> staged =
        crew
            .run(
                "write dictionary",
                (filing, site) -> write(prefix, type, buckets, groups, filing, site),
                filings)
            .stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingInt(file -> file.file().shard()))
            .toList();
    List<DataFile> made = Parallel.map(crew.execution(), staged, crew::receiveDictionary);
    dictionaries.files().put(name, anew ? made : Lists.concat(before, made));
    return made;
  }

  private static List<StagedFile> overlapping(List<StagedFile> files, int part, int parts) {
    return Lists.filter(
        files,
        staged -> {
          int coarser = Math.min(parts, staged.file().shardCount());
          return staged.file().shard() % coarser == part % coarser;
        });
  }

  private static Answer answer(DataType type, int size, Question question, TaskSite site) {
    StoredDictionary stored =
        site.storage().dictionary(type, Lists.map(question.committed, site::fetch));
    ValueIds dictionary = new ValueIds(type, new Excerpt(stored, size));
    dictionary.runIn(site.execution());
    List<Block> replies = new ArrayList<>();
    for (Block values : question.values) {
      try (Rows ids = new Rows(site.execution())) {
        TaskIds.encode(
            values,
            dictionary,
            site,
            own -> ids.add(DistinctCodes.batch(Arrays.stream(own).asLongStream().toArray())));
        replies.add(site.spool().add(ids));
      }
    }
    try (Rows added = new Rows(site.execution())) {
      if (dictionary.addedCount() > 0) {
        dictionary.forEachAdded(added::add);
      }
      return new Answer(replies, site.spool().add(added), 0);
    }
  }

  private static List<StagedFile> write(
      String prefix, DataType type, int bucketCount, int groups, Filing filing, TaskSite site) {
    List<Rows> buckets = Dictionaries.newBuckets(bucketCount, site.execution());
    StoredDictionary moved = site.storage().dictionary(type, Lists.map(filing.moved, site::fetch));
    moved.forEachEntry(entries -> Dictionaries.deal(entries, buckets));
    for (Answer answer : filing.answers) {
      answer.added.forEach(
          site, entries -> Dictionaries.deal(shifted(entries, answer.offset), buckets));
    }
    // An old bucket may have been split between this group and others.
    for (int bucket = 0; bucket < bucketCount; bucket++) {
      if (bucket % groups != filing.group) {
        buckets.get(bucket).close();
      }
    }
    return Lists.map(
        Dictionaries.write(prefix, moved, buckets, site, site.execution()), site::stage);
  }

  private static Batch shifted(Batch entries, int offset) {
    long[] ids = ((LongVector) entries.column(1)).values();
    return LookupJoin.append(
        entries.project(new int[] {0}),
        Arrays.stream(ids, 0, entries.size()).map(id -> id + offset).toArray());
  }

  /** Some buckets of a dictionary that has {@code size} values in all. */
  private record Excerpt(StoredDictionary buckets, int size) implements ValueIds.Committed {
    @Override
    public void find(Vector values, int[] ids) {
      buckets.find(values, ids);
    }

    @Override
    public void runIn(Execution execution) {
      buckets.runIn(execution);
    }
  }
}
