package io.halite.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.cluster.Cluster;
import io.halite.cluster.Staging;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.connector.Libraries;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class SparkClusterTest {
  private static <R extends Serializable> List<R> run(Cluster.Task<Integer, R> task)
      throws Exception {
    try (Cluster cluster = TestCluster.get().open()) {
      return cluster.run("test", task, List.of(0, 1), (r, i) -> {}, Execution.singleThreaded());
    }
  }

  @Test
  void eachWorkerIsAProcessOnAHostOfItsOwn() throws Exception {
    assertThat(run((input, execution) -> System.getenv("SPARK_LOCAL_HOSTNAME")))
        .containsExactlyInAnyOrder(LoopbackCluster.host(0), LoopbackCluster.host(1));
  }

  @Test
  void tasksUseTheLibrariesThatTheDriverSent() throws Exception {
    assertThat(
            run(
                (input, execution) ->
                    Libraries.ofOperators().stream()
                        .allMatch(c -> c.getClassLoader() == Execution.class.getClassLoader())))
        .containsOnly(true);
  }

  @Test
  void aUsersErrorKeepsItsCodeAndIsNotTriedAgain() {
    assertThatThrownBy(
            () ->
                run(
                    (input, execution) -> {
                      throw ErrorCode.DIVISION_BY_ZERO.error(
                          "attempt " + TaskContext.get().attemptNumber());
                    }))
        .isInstanceOfSatisfying(
            HaliteException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DIVISION_BY_ZERO))
        .hasMessage("attempt 0");
  }

  @Test
  void anotherErrorKeepsItsCodeAfterTheLastAttempt() {
    assertThatThrownBy(
            () ->
                run(
                    (input, execution) -> {
                      throw ErrorCode.DISK_FULL.error(
                          "attempt " + TaskContext.get().attemptNumber());
                    }))
        .isInstanceOfSatisfying(
            HaliteException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DISK_FULL))
        .hasMessage("attempt 3");
  }

  @Test
  void stagingIsSharedAndStaysDeleted() throws Exception {
    try (Cluster cluster = TestCluster.get().open()) {
      Staging staging = cluster.newStaging("shared");
      run(
          (input, execution) -> {
            try (OutputStream output = staging.create("file-" + input)) {
              output.write(new byte[] {1, 2, input.byteValue()});
              return true;
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      try (InputStream input = staging.open("file-1", 1)) {
        assertThat(input.readAllBytes()).containsExactly(2, 1);
      }
      staging.delete();
      assertThatThrownBy(() -> staging.create("late")).isInstanceOf(IOException.class);
      assertThat(TestCluster.get().staging()).isEmptyDirectory();
    }
  }
}
