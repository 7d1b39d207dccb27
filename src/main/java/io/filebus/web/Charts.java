package io.filebus.web;

import io.filebus.project.Documents;
import io.filebus.project.JsonValues;
import io.filebus.run.service.Overview;
import io.filebus.store.LoadStore;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.ToLongFunction;

/** Bar charts of what was read, as settings for {@code <p:chart>}. */
final class Charts {
    private final List<Overview.Period> periods;
    private final DateTimeFormatter label;

    Charts(List<Overview.Period> periods, DateTimeFormatter label) {
        this.periods = periods;
        this.label = label;
    }

    String files() {
        return bars(series("Files", "#5b87ec", read -> read.files()));
    }

    String rows() {
        return bars(series("Accepted", "#3bb27f", read -> read.counts().accepted()) + ","
                + series("Rejected", "#e2574f", read -> read.counts().rejected()));
    }

    /** The colours are between light and dark, since a canvas knows no CSS variables. */
    private String bars(String series) {
        return """
                {"type": "bar", "data": {"labels": %s, "datasets": [%s]},
                 "options": {"animation": false, "maintainAspectRatio": false, "color": "#7d8797", "locale": "en",
                   "interaction": {"mode": "index", "intersect": false},
                   "datasets": {"bar": {"maxBarThickness": 36, "borderRadius": 2}},
                   "plugins": {"legend": {"display": false}},
                   "scales": {
                     "x": {"stacked": true, "grid": {"display": false}, "ticks": {"color": "#7d8797", "maxRotation": 0, "autoSkipPadding": 12}},
                     "y": {"stacked": true, "suggestedMax": 4, "border": {"display": false}, "grid": {"color": "#7d879730"},
                           "ticks": {"color": "#7d8797", "precision": 0, "maxTicksLimit": 5, "format": {"notation": "compact"}}}}}}""".formatted(
                        JsonValues.json(periods.stream()
                                .map(period -> label.format(period.start()))
                                .toList()),
                        series);
    }

    private String series(String name, String colour, ToLongFunction<LoadStore.Total> measure) {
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
