package dev.assay.e2e;

import static java.util.stream.Collectors.joining;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a program may use of the Assay on the class path, a line for each type and member. Run as a source file against
 * a release's {@code assay.jar} and its contract's jar, it prints that release's list.
 */
final class ApiSurface {
    private static final Set<String> PACKAGES = Set.of(
            "dev.assay.client", "dev.assay.executor", "dev.assay.executor.memory", "dev.assay.executor.contract");

    /** Those that the docs name in other packages, and the state, for its methods. */
    private static final List<String> CLASSES = List.of(
            "dev.assay.executor.process.ProcessExecutor",
            "dev.assay.dataset.reading.InputEncoder",
            "dev.assay.workflow.status.JobState");

    private static final String STATUS = "dev.assay.workflow.status.JobStatus";

    /** The encoder takes these, so a program has to come by them. */
    private static final String OPTIONS = "dev.assay.workflow.spec.ReadingOptions";

    private final SortedSet<String> lines = new TreeSet<>();
    private final Set<Class<?>> read = new HashSet<>();

    private ApiSurface() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        lines().forEach(System.out::println);
    }

    static SortedSet<String> lines() throws IOException, ReflectiveOperationException {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        ApiSurface surface = new ApiSurface();
        for (ClassPath.ClassInfo found : ClassPath.from(loader).getTopLevelClasses()) {
            if (PACKAGES.contains(found.getPackageName())) {
                surface.addWhole(found.load());
            }
        }
        for (String name : CLASSES) {
            surface.addWhole(loader.loadClass(name));
        }
        surface.addReadable(loader.loadClass(STATUS));
        Class<?> options = loader.loadClass(OPTIONS);
        surface.addReadable(options);
        surface.addConstructors(options);
        surface.addField(options, options.getField("DETECTED"));
        return surface.lines;
    }

    /** A type that programs call, make or extend. */
    private void addWhole(Class<?> type) {
        if (!isVisible(type.getModifiers())) {
            return;
        }
        addType(type);
        addConstructors(type);
        Stream.concat(Arrays.stream(type.getMethods()), Arrays.stream(type.getDeclaredMethods()))
                .forEach(method -> addMethod(type, method));
        Arrays.stream(type.getDeclaredFields()).forEach(field -> addField(type, field));
        Arrays.stream(type.getDeclaredClasses()).forEach(this::addWhole);
    }

    /** A type that programs only read, and all that they reach from it. */
    private void addReadable(Type generic) {
        if (generic instanceof ParameterizedType container) {
            Arrays.stream(container.getActualTypeArguments()).forEach(this::addReadable);
        } else if (generic instanceof GenericArrayType array) {
            addReadable(array.getGenericComponentType());
        } else if (generic instanceof Class<?> type && isAssays(type) && read.add(type)) {
            addType(type);
            if (type.isSealed()) {
                Arrays.stream(type.getPermittedSubclasses()).forEach(this::addReadable);
            }
            if (type.isRecord()) {
                for (RecordComponent component : type.getRecordComponents()) {
                    addMethod(type, component.getAccessor());
                    addReadable(component.getGenericType());
                }
            }
            Arrays.stream(type.getFields()).filter(Field::isEnumConstant).forEach(field -> addField(type, field));
        }
    }

    private void addType(Class<?> type) {
        if (isVisible(type.getModifiers())) {
            lines.add(type.getName() + (type.isInterface() ? " is an interface" : " is a class"));
            Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                    .filter(parent -> isVisible(parent.getModifiers())
                            && !Set.of(Object.class, Record.class).contains(parent))
                    .forEach(parent -> lines.add(type.getName() + " extends " + parent.getName()));
        }
    }

    private void addConstructors(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            addMember(type, constructor, "new" + parameters(constructor.getGenericParameterTypes()));
        }
    }

    private void addMethod(Class<?> type, Method method) {
        boolean everyObjectHasIt = Set.of("equals", "hashCode", "toString").contains(method.getName());
        if (!everyObjectHasIt) {
            String signature = method.getName() + parameters(method.getGenericParameterTypes());
            addMember(
                    type,
                    method,
                    signature + ": " + method.getGenericReturnType().getTypeName());
            if (Modifier.isAbstract(method.getModifiers())) {
                addMember(type, method, "demands " + signature);
            }
        }
    }

    private void addField(Class<?> type, Field field) {
        addMember(type, field, field.getName() + ": " + field.getGenericType().getTypeName());
    }

    private void addMember(Class<?> type, Member member, String signature) {
        if (isVisible(member.getModifiers()) && !member.isSynthetic() && isAssays(member.getDeclaringClass())) {
            lines.add(type.getName() + (Modifier.isStatic(member.getModifiers()) ? " static " : " ") + signature);
        }
    }

    private static String parameters(Type[] types) {
        return Arrays.stream(types).map(Type::getTypeName).collect(joining(", ", "(", ")"));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static boolean isAssays(Class<?> type) {
        return type.getName().startsWith("dev.assay.");
    }
}
