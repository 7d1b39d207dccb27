package io.filebus.web.designer;

import io.filebus.bus.BusColumn;
import io.filebus.operator.Graph;
import io.filebus.project.Operator;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** The operators from left to right, in pixels. Each has one feeder, so they form trees, and no two lines cross. */
public final class Diagram {
    private static final int WIDTH = 152;
    private static final int HEIGHT = 52;
    private static final int ACROSS = WIDTH + 96;
    private static final int DOWN = HEIGHT + 16;

    /** An operator, by its index in the project. */
    public record Box(int index, String name, String type, String role, int left, int top, long problems) {}

    /** A bus to one of its readers, as an SVG path with a label at its end. */
    public record Line(String path, String label, int x, int y) {}

    private final List<Operator> operators;
    private final List<Problem> problems;
    private final Map<String, List<BusColumn>> columns;
    private final Map<Integer, Box> boxes = new TreeMap<>();
    private final List<Line> lines = new ArrayList<>();
    private int rows;

    Diagram(Project project, List<Problem> problems, Map<String, List<BusColumn>> columns) {
        this.operators = project.operators();
        this.problems = problems;
        this.columns = columns;
        List<String> buses = operators.stream()
                .flatMap(operator -> Graph.buses(operator).stream())
                .toList();
        // Whatever is left after the inputs and the unconnected steps lies on a cycle.
        IntStream.range(0, operators.size())
                .boxed()
                .sorted(Comparator.comparing(
                        at -> operators.get(at) instanceof Operator.Step step && buses.contains(step.from())))
                .forEachOrdered(at -> {
                    if (!boxes.containsKey(at)) {
                        place(at, 0);
                    }
                });
    }

    public List<Box> boxes() {
        return boxes.values().stream()
                .sorted(Comparator.comparingInt(Box::top).thenComparingInt(Box::left))
                .toList();
    }

    public List<Line> lines() {
        return lines;
    }

    public int width() {
        return boxes.values().stream().mapToInt(Box::left).max().orElse(0) + WIDTH;
    }

    public int height() {
        return Math.max(1, rows) * DOWN - (DOWN - HEIGHT);
    }

    private Box place(int index, int depth) {
        Operator operator = operators.get(index);
        String field = "operators[" + index + "]";
        var box = new Box(
                index,
                operator.name(),
                StringUtils.uncapitalize(operator.getClass().getSimpleName()),
                Palette.role(operator.getClass()),
                depth * ACROSS,
                rows * DOWN,
                problems.stream()
                        .filter(problem -> problem.field().startsWith(field))
                        .count());
        boxes.put(index, box);
        int before = rows;
        for (String bus : Graph.buses(operator)) {
            for (int at = 0; at < operators.size(); at++) {
                if (operators.get(at) instanceof Operator.Step step
                        && step.from().equals(bus)
                        && !boxes.containsKey(at)) {
                    join(box, place(at, depth + 1), bus);
                }
            }
        }
        rows = Math.max(rows, before + 1);
        return box;
    }

    private void join(Box from, Box to, String bus) {
        int start = from.left() + WIDTH;
        int y = to.top() + HEIGHT / 2;
        List<BusColumn> known = columns.get(bus);
        String label = !bus.equals(from.name())
                ? StringUtils.abbreviate(bus.substring(from.name().length() + 1), "…", 11)
                : known == null ? "" : known.size() + (known.size() == 1 ? " column" : " columns");
        lines.add(new Line(
                "M" + start + " " + (from.top() + HEIGHT / 2) + "h10V" + y + "H" + (to.left() - 1) + "m-6 -4l6 4l-6 4",
                label,
                start + 15,
                y - 7));
    }
}
