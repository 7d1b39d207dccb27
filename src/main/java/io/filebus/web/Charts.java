package io.filebus.web;

import io.filebus.bus.Word;
import io.filebus.ledger.LoadRecords;
import io.filebus.project.Documents;
import io.filebus.project.JsonValues;
import io.filebus.service.Overview;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Bar charts of what was read, as settings for {@code <p:chart>}. */
public record Charts(List<Overview.Period> periods, Scale scale, ZoneId zone) {
    /** What one bar stands for. */
    public enum Scale implements Word {
        DAY(ChronoUnit.DAYS, 14),
        HOUR(ChronoUnit.HOURS, 24),
        MINUTE(ChronoUnit.MINUTES, 30);

        private final ChronoUnit unit;
        private final int bars;

        Scale(ChronoUnit unit, int bars) {
            this.unit = unit;
            this.bars = bars;
        }

        ChronoUnit unit() {
            return unit;
        }

        public int bars() {
            return bars;
        }
    }

    public long fileCount() {
        return sum(read -> read.files());
    }

    public long rowCount() {
        return sum(read -> read.counts().read());
    }

    public long rejectCount() {
        return sum(read -> read.counts().rejected());
    }

    private long sum(ToLongFunction<LoadRecords.Total> measure) {
        return periods.stream().map(Overview.Period::read).mapToLong(measure).sum();
    }

    public String files() {
        return bars(series("Files", "#5b87ec", read -> read.files()));
    }

    public String rows() {
        return bars(series("Accepted", "#3bb27f", read -> read.counts().accepted()) + ","
                + series("Rejected", "#e2574f", read -> read.counts().rejected()));
    }

    /** The colours are between light and dark, since a canvas knows no CSS variables. */
    private String bars(String series) {
        var label = DateTimeFormatter.ofPattern(scale == Scale.DAY ? "d MMM" : "HH:mm", Locale.ENGLISH)
                .withZone(zone);
        return """
                {"type": "bar", "data": {"labels": %s, "datasets": [%s]},
                 "options": {"animation": false, "maintainAspectRatio": false, "color": "#7d8797", "locale": "en",
                   "interaction": {"mode": "index", "intersect": false},
                   "datasets": {"bar": {"maxBarThickness": 36, "borderRadius": 2}},
                   "plugins": {"legend": {"display": false}},
                   "scales": {
                     "x": {"stacked": true, "grid": {"display": false}, "ticks": {"color": "#7d8797", "maxRotation": 0, "autoSkipPadding": 12}},
                     "y": {"stacked": true, "suggestedMax": 4, "border": {"display": false}, "grid": {"color": "#7d879730"},
                           "ticks": {"color": "#7d8797", "precision": 0, "maxTicksLimit": 5, "format": {"notation": "compact", "maximumFractionDigits": 2}}}}}}""".formatted(
                        JsonValues.json(periods.stream()
                                .map(period -> label.format(period.start()))
                                .toList()),
                        series);
    }

    private String series(String name, String colour, ToLongFunction<LoadRecords.Total> measure) {
        return Documents.JSON
                .createObjectBuilder()
                .add("label", name)
                .add("backgroundColor", colour)
                .add(
                        "data",
                        JsonValues.json(periods.stream()
                                .map(period -> measure.applyAsLong(period.read()))
                                .toList()))
                .build()
                .toString();
    }
}
