package io.halite.distribution;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds the code to docs/architecture.md. Each rule is also shown a case that it must refuse. */
@Tag("cluster")
class ArchitectureTest {
  private static final String DRIVER = "jdbc-driver";

  private static Modules modules;
  private static JavaClasses classes;

  @BeforeAll
  static void read() throws IOException {
    modules = new Modules();
    classes = modules.classes();
  }

  @Test
  void aModuleUsesOnlyThoseAboveIt() {
    List<String> order = new ArrayList<>(modules.documentedOrder());
    assertThat(classes.stream().map(modules::of).distinct())
        .as("the modules in docs/architecture.md")
        .containsExactlyInAnyOrderElementsOf(order);
    assertThat(usesFromBelow(order)).isEmpty();

    Collections.swap(order, order.indexOf("sql-parser"), order.indexOf("planner-rules"));
    assertThat(usesFromBelow(order)).isNotEmpty();
  }

  private static List<String> usesFromBelow(List<String> order) {
    return classes.stream()
        .flatMap(user -> user.getDirectDependenciesFromSelf().stream())
        .filter(
            use ->
                order.indexOf(modules.of(use.getTargetClass()))
                    > order.indexOf(modules.of(use.getOriginClass())))
        .map(use -> use.getDescription())
        .toList();
  }

  /** JarIT shows the same of the driver's jar. */
  @Test
  void onlyConnectorsUseTheLibrariesOfOutsideSystems() {
    noLibraryOfAnOutsideSystemIn(DescribedPredicate.not(connector())).check(classes);
    assertRefuses(noLibraryOfAnOutsideSystemIn(connector()));
  }

  private static ArchRule noLibraryOfAnOutsideSystemIn(DescribedPredicate<JavaClass> chosen) {
    return noClasses()
        .that(chosen)
        .and()
        .resideOutsideOfPackage("io.halite.benchmark..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.hadoop..",
            "org.apache.iceberg..",
            "org.apache.kafka..",
            "org.apache.orc..",
            "org.apache.spark..",
            "org.apache.thrift..",
            "org.postgresql..",
            "scala..",
            "software.amazon..");
  }

  /** One connector's jar must link with both the ordinary driver and the relocated one. */
  @Test
  void noRelocatedTypeCrossesFromTheDriverToAConnector() {
    assertThat(relocatedTypesReaching(connector())).isEmpty();
    assertThat(relocatedTypesReaching(inModule("planner-rules"))).isNotEmpty();
  }

  private static List<String> relocatedTypesReaching(DescribedPredicate<JavaClass> users) {
    List<String> driver = modules.documentedOrder();
    List<String> inJar = driver.subList(0, driver.indexOf(DRIVER) + 1);
    return classes.that(users).stream()
        .flatMap(ArchitectureTest::linkedMembers)
        .filter(member -> inJar.contains(modules.of(member.getOwner())))
        .filter(
            member ->
                member.getDescriptor().matches(".*L(?!java|io/halite|org/apache/arrow)\\w+/.*"))
        .map(JavaMember::getFullName)
        .distinct()
        .toList();
  }

  /** What a class calls, reads, writes or must implement. */
  private static Stream<JavaMember> linkedMembers(JavaClass user) {
    return Stream.concat(
        user.getAccessesFromSelf().stream()
            .map(JavaAccess::getTarget)
            .flatMap(target -> target.resolveMember().stream()),
        user.getAllMethods().stream()
            .filter(method -> method.getModifiers().contains(JavaModifier.ABSTRACT)));
  }

  @Test
  void packagesFormNoCycles() {
    noCyclesAmong(JavaClass::getPackageName).check(classes);
    // A type in the wrong package: the runner of plans, among what operators work with.
    assertRefuses(
        noCyclesAmong(
            type ->
                type.getSimpleName().equals("PlanRunner")
                    ? "io.halite.engine.exec"
                    : type.getPackageName()));
  }

  private static ArchRule noCyclesAmong(Function<JavaClass, String> packageOf) {
    return slices()
        .assignedFrom(
            new SliceAssignment() {
              @Override
              public SliceIdentifier getIdentifierOf(JavaClass type) {
                return modules.of(type).isEmpty()
                    ? SliceIdentifier.ignore()
                    : SliceIdentifier.of(packageOf.apply(type));
              }

              @Override
              public String getDescription() {
                return "packages";
              }
            })
        .should()
        .beFreeOfCycles();
  }

  private static DescribedPredicate<JavaClass> connector() {
    return inModule("connectors/*").or(inModule("spark-engine"));
  }

  private static DescribedPredicate<JavaClass> inModule(String name) {
    return describe("are in " + name, type -> modules.of(type).equals(name));
  }

  private static void assertRefuses(ArchRule rule) {
    assertThat(rule.evaluate(classes).hasViolation()).as(rule.getDescription()).isTrue();
  }
}
