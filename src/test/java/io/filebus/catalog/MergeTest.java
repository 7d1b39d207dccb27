package io.filebus.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.catalog.Plan.Part;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.operator.Graph;
import io.filebus.project.AfterRead;
import io.filebus.project.Documents;
import io.filebus.project.Operator;
import io.filebus.project.Project;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MergeTest {
    private static final Plan PLAN = PlanBuilder.builder()
            .project("orders")
            .connection("inbox")
            .format(Format.UNKNOWN.withType(FormatType.CSV).withDelimiter(";").withHeader(true))
            .columns(List.of(Column.of("id", ColumnType.INTEGER), Column.of("line", ColumnType.INTEGER)))
            .mask("*.csv")
            .emission(Emission.ROWS)
            .afterRead(AfterRead.of(AfterRead.Action.MOVE))
            .schedule(new Plan.Cron("0 * * * *", null))
            .names(Plan.Names.USUAL)
            .build();

    private static final Merge FIRST = new Merge(null, Map.of(), PLAN);

    private static List<String> statuses(Merge merge) {
        assertThat(Graph.problems(merge.project())).isEmpty();
        return merge.items().stream()
                .map(item -> item.part().word() + " " + item.status())
                .toList();
    }

    private static Project edited(String from, String to) {
        return Documents.read(Documents.write(FIRST.project()).replace(from, to), Project.class);
    }

    @Test
    void createsADisabledProjectAndThenUpdatesWhatNobodyTouched() {
        assertThat(statuses(FIRST)).containsExactly("input CREATE", "bus CREATE", "schedule CREATE");
        assertThat(FIRST.project().enabled()).isFalse();

        var again = new Merge(FIRST.project().withEnabled(true), FIRST.remembered(), PLAN.withMask("*.txt"));
        assertThat(statuses(again)).containsExactly("input UPDATE", "bus UPDATE", "schedule UPDATE");
        assertThat(again.items().getFirst().differences())
                .containsExactly(new Review.Difference("mask", "*.csv", "*.txt"));
        assertThat(again.project().enabled()).isTrue();
    }

    @Test
    void keepsWhatAPersonChangedUntilTheySayOtherwise() {
        Project changed = edited("*.csv", "A*.csv");
        Plan plan = PLAN.withSchedule(new Plan.Cron("5 * * * *", null));
        var kept = new Merge(changed, FIRST.remembered(), plan);
        assertThat(statuses(kept)).containsExactly("input CUSTOMISED", "bus UPDATE", "schedule UPDATE");
        assertThat(Documents.write(kept.project())).contains("A*.csv", "5 * * * *");
        assertThat(statuses(new Merge(kept.project(), kept.remembered(), plan))).contains("input CUSTOMISED");

        var overwritten = new Merge(kept.project(), kept.remembered(), plan.withOverwrite(List.of(Part.INPUT)));
        assertThat(Documents.write(overwritten.project())).doesNotContain("A*.csv");
    }

    @Test
    void followsAnInputThatAPersonRenamedAndLeavesARemovedTriggerOut() {
        Project changed = edited("\"read\"", "\"mine\"").withTriggers(null);
        var merge =
                new Merge(changed, FIRST.remembered(), PLAN.withTarget(new Plan.Target("erp", "orders", null, null)));
        assertThat(statuses(merge))
                .containsExactly("input CUSTOMISED", "bus UPDATE", "table CREATE", "schedule CUSTOMISED");
        assertThat(merge.project().operatorsOf(Operator.Step.class))
                .allMatch(step -> step.from().equals("mine"));
        assertThat(merge.project().triggers()).isEmpty();
    }

    @Test
    void takesAHandMadeProjectAsCustomised() {
        var merge = new Merge(edited("*.csv", "A*.csv"), Map.of(), PLAN);
        assertThat(statuses(merge)).contains("input CUSTOMISED");
        assertThat(merge.project().operators()).hasSize(2);
    }

    @Test
    void addsTheTransformerForLinesAndTakesItAwayAgain() {
        Plan lines = PLAN.withEmission(Emission.LINE)
                .withEnvelope(new Plan.Envelope("plik", "path", "line", "tresc"))
                .withNames(new Plan.Names("lines", "split", "keep", "load"));
        var split = new Merge(FIRST.project(), FIRST.remembered(), lines);
        assertThat(statuses(split))
                .containsExactly("input UPDATE", "transformer CREATE", "bus UPDATE", "schedule UPDATE");
        assertThat(Graph.columns(split.project()).get("keep"))
                .extracting(BusColumn::name)
                .containsExactly("plik", "path", "id", "line");

        var back = new Merge(split.project(), split.remembered(), PLAN);
        assertThat(statuses(back)).allMatch(status -> status.endsWith("UPDATE"));
        assertThat(back.project()).isEqualTo(FIRST.project());
    }
}
