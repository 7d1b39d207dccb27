package io.filebus.incident;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.incident.Timetable.Standing;
import io.filebus.project.Deadline;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class TimetableTest {
    private static final ZoneId WARSAW = ZoneId.of("Europe/Warsaw");

    private final TreeSet<Instant> files = new TreeSet<>();
    private Timetable timetable = workingDays(null);
    private Standing standing = timetable.begin(time("03-22T12:00"));

    private static Timetable workingDays(Integer withinMinutes) {
        return new Timetable(
                new Deadline("0 7 * * MON-FRI", WARSAW.getId(), List.of("2027-03-29", "05-03"), null, withinMinutes));
    }

    /** 22 March 2027 is a Monday. */
    private static Instant time(String text) {
        return LocalDateTime.parse("2027-" + text).atZone(WARSAW).toInstant();
    }

    private Instant lateAt(String now) {
        standing = timetable.judge(standing, time(now), since -> Optional.ofNullable(files.higher(since)));
        return standing.lateSince();
    }

    @Test
    void weekendsAndHolidaysAreSkippedAcrossTheChangeOfTime() {
        assertThat(timetable.after(time("03-26T07:00"))).contains(Instant.parse("2027-03-30T05:00:00Z"));
        assertThat(timetable.after(time("04-30T07:00"))).contains(time("05-04T07:00"));
    }

    @Test
    void eachDeadlineNeedsAFileOfItsOwn() {
        files.add(time("03-22T11:00"));
        assertThat(lateAt("03-23T07:01")).isNull();
        assertThat(lateAt("03-24T06:59")).isNull();
        assertThat(lateAt("03-24T07:00")).isEqualTo(time("03-24T07:00"));
        assertThat(lateAt("03-26T12:00")).isEqualTo(time("03-24T07:00"));
    }

    @Test
    void aLateDeliveryDoesNotCountForTheNextDay() {
        assertThat(lateAt("03-23T07:01")).isNotNull();
        files.addAll(List.of(time("03-23T09:00"), time("03-23T09:05")));
        assertThat(lateAt("03-23T09:06")).isNull();
        assertThat(lateAt("03-24T07:01")).isEqualTo(time("03-24T07:00"));
    }

    @Test
    void afterADayWithoutAFileTheNextIsOnTime() {
        assertThat(lateAt("03-23T07:01")).isNotNull();
        files.add(time("03-24T06:30"));
        assertThat(lateAt("03-24T06:31")).isNull();
        assertThat(lateAt("03-24T07:01")).isNull();
    }

    @Test
    void deadlinesThatPassedWhileTheServerWasDownAreJudged() {
        files.add(time("03-23T06:00"));
        assertThat(lateAt("03-25T12:00")).isEqualTo(time("03-24T07:00"));
    }

    @Test
    void aFileMayBeTooEarly() {
        timetable = workingDays(120);
        files.add(time("03-23T04:59"));
        assertThat(lateAt("03-23T07:01")).isEqualTo(time("03-23T07:00"));
    }
}
