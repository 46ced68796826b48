/* Finds the file that a command or a call runs, and hands it its arguments. */
#include "base/wildcard.h"
#include "lint/resolve/frame.h"
#include "lint/resolve/launch.h"

struct follower {
    struct resolver *resolver;
    const struct statement *statement;
    struct launch launch;
    struct route folder; /* that the program runs in */
};

static struct route below(struct resolver *resolver, struct route folder, const char *name) {
    folder.path = path_follow(resolver->arena, folder.path, span_of(name));
    return folder;
}

static struct project_file *file_in(struct resolver *resolver, struct route folder,
                                    const char *name) {
    return route_file(resolver, below(resolver, folder, name), false);
}

static struct unit *unit_of(struct resolver *resolver, struct project_file *file) {
    return file && file->format != BUILD_FORMAT_NO_READER ? units_read(resolver->units, file)
                                                          : NULL;
}

static void give(struct follower *follower, struct span name, struct values values,
                 unsigned traits) {
    struct resolver *resolver = follower->resolver;
    struct values given = {0};
    for (size_t i = 0; i < values.count && spend(resolver, sizeof(struct value)); i++) {
        *PUSH(resolver->arena, &given) = values.items[i];
        given.items[i].statement = follower->statement;
        given.items[i].unset = false;
    }
    if (given.count)
        variable_bind(resolver, variable_named(resolver, name, 0), given, traits);
}

static void give_all(struct follower *follower, const struct definitions *definitions,
                     const char *prefix, unsigned traits) {
    struct resolver *resolver = follower->resolver;
    for (size_t i = 0; i < definitions->count; i++) {
        const struct definition *definition = &definitions->items[i];
        struct span name = traced_span(definition->name);
        struct values values = values_of_text(resolver, definition->value);
        if (!definition->has_value) {
            struct frame *frame = resolver->frame;
            resolver->frame = frame->caller;
            const struct binding *own = binding_named(resolver, name);
            resolver->frame = frame;
            values =
                own ? own->values : values_unknown(resolver, traced_offset(definition->name, 0));
        }
        const char *whole =
            text_format(resolver->arena, "%s%s", prefix, span_copy(resolver->arena, name));
        give(follower, span_of(whole), values, traits);
    }
}

static bool open_call(struct follower *follower, struct opening *opening, enum call_kind kind,
                      struct unit *unit, doubt_set doubts) {
    struct resolver *resolver = follower->resolver;
    const struct launch *launch = &follower->launch;
    if (!unit || !frame_open(resolver, opening, follower->statement, kind, unit))
        return false;
    struct frame *frame = resolver->frame;
    frame->is_partial |= launch->is_partial;
    frame->doubts |= doubts;
    if (kind != CALL_DOCKER && kind != CALL_SOURCE)
        resolver->machine.folder = follower->folder;
    if (launch->in_container) {
        frame->visible_from = frame->start;
        resolver->machine.sets_no_list = false;
    }
    give_all(follower, &launch->environment, "", TRAIT_EXPORTED);
    return true;
}

/* A build that asks for the toolkit's version gets the one that is in force. */
static void run_with_toolkit(struct resolver *resolver, struct opening *opening) {
    struct toolkit_in_force toolkit = toolkit_under(resolver, &resolver->path);
    if (toolkit.versions & resolver->path.versions)
        resolver->path.versions &= toolkit.versions;
    frame_run(resolver, opening);
}

/* A build with no sign of CUDA is taken for one without it. */
static bool builds_for_cuda(struct follower *follower) {
    struct resolver *resolver = follower->resolver;
    const struct launch *launch = &follower->launch;
    for (size_t i = 0; i < launch->definitions.count; i++)
        if ((clue_in(CLUE_CUDA, traced_span(launch->definitions.items[i].name)) ||
             name_has_targets(traced_span(launch->definitions.items[i].name))) &&
            !span_is_among(traced_span(launch->definitions.items[i].value), "OFF 0 FALSE NO"))
            return true;
    return toolkit_under(resolver, &resolver->path).versions != 0 ||
           (launch->parts.count && clue_in(CLUE_CUDA, traced_span(launch->parts.items[0])));
}

static bool may_lead_to_list(const struct project *project, struct project_file *file) {
    if (file->holds_list || file->may_call)
        return true;
    return file->format != BUILD_FORMAT_PYTHON && project_load(project, file);
}

static bool follow_script(struct follower *follower) {
    enum { POSITION_LIMIT = 9 };
    struct resolver *resolver = follower->resolver;
    const struct launch *launch = &follower->launch;
    const struct entries *arguments = &launch->arguments;
    struct route route = route_follow(resolver, follower->folder, launch->file);
    struct project_file *file = route_file(resolver, route, true);
    if (!file || !may_lead_to_list(resolver->units->project, file))
        return false;
    struct opening opening;
    enum call_kind kind = launch->in_container ? CALL_SCRIPT : launch->kind;
    if (!open_call(follower, &opening, kind, unit_of(resolver, file), 0))
        return false;
    /* Python's argparse is not followed. */
    resolver->frame->is_partial |= file->format == BUILD_FORMAT_PYTHON && arguments->count;
    struct draft all = {.arena = resolver->arena};
    for (size_t i = 0; i < arguments->count; i++) {
        struct traced word = arguments->items[i];
        /* `./build.sh --arch 90` replaces the list of a script that reads its options in a loop. */
        if (is_known_entry(
                span_slice(traced_span(word), 0, traced_until(word, 0, ENTRY_SEPARATORS))) &&
            i && name_has_targets(traced_span(arguments->items[i - 1])) &&
            clue_in_code(CLUE_READS_OPTIONS, file->source.text)) {
            resolver->path.doubts |= DOUBT_TOOLKIT;
            resolver->frame->unit->gets_list = true;
        }
        if (i < POSITION_LIMIT)
            give(follower, span_of(text_format(resolver->arena, "%zu", i + 1)),
                 values_of_text(resolver, word), 0);
        if (file->format == BUILD_FORMAT_POWERSHELL && traced_at(word, 0) == '-' &&
            i + 1 < arguments->count)
            give(follower, span_slice(traced_span(word), 1, SIZE_MAX),
                 values_of_text(resolver, arguments->items[i + 1]), TRAIT_GIVEN);
        draft_add(&all, word);
        draft_mark(&all, MARK_BREAK);
    }
    if (arguments->count || kind == CALL_SCRIPT)
        give(follower, span_of("@"), values_of_text(resolver, draft_traced(&all)), 0);
    (file->format == BUILD_FORMAT_PYTHON ? run_with_toolkit : frame_run)(resolver, &opening);
    return true;
}

static bool follow_make(struct follower *follower) {
    static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
    struct resolver *resolver = follower->resolver;
    const struct launch *launch = &follower->launch;
    struct project_file *file =
        launch->file.length
            ? route_file(resolver, route_follow(resolver, follower->folder, launch->file), false)
            : NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !file && !launch->file.length; i++)
        file = file_in(resolver, follower->folder, names[i]);
    struct opening opening;
    if (!file || file->format != BUILD_FORMAT_MAKE ||
        !open_call(follower, &opening, CALL_MAKE, unit_of(resolver, file), follower->folder.doubts))
        return false;
    give_all(follower, &launch->definitions, "", TRAIT_GIVEN | TRAIT_OVERRIDE | TRAIT_EXPORTED);
    for (size_t i = 0; i < launch->parts.count; i++)
        frame_want(resolver, traced_span(launch->parts.items[i]));
    if (!launch->parts.count && !launch->is_partial)
        frame_want(resolver, span_of(DEFAULT_PART));
    frame_run(resolver, &opening);
    return true;
}

/* Runs a preset, or the tables of a pyproject.toml, and leaves their variables in force. */
static bool run_settings(struct resolver *resolver, struct unit *unit, struct span part) {
    const struct block *jobs = unit ? table_find(&unit->parts, 0, part) : NULL;
    size_t mark = resolver->log.count;
    if (!jobs)
        return false;
    unit->is_called = true;
    resolver->frame->depth++;
    for (size_t i = jobs->count; i-- > 0;)
        resolver->run(resolver, &jobs->items[i]->body);
    struct changes set = variables_rewind(resolver, mark);
    observe_ending(resolver, &set, ENDING_JOB);
    for (size_t i = 0; i < set.count; i++)
        variable_bind(resolver, set.items[i].variable, set.items[i].binding->values,
                      TRAIT_GIVEN | TRAIT_EXPORTED);
    resolver->frame->depth--;
    return true;
}

/* `settings` may be NULL. Its `part` comes between the environment and the command line. */
static bool follow_cmake(struct follower *follower, struct route sources, struct unit *settings,
                         struct span part) {
    struct resolver *resolver = follower->resolver;
    struct project_file *file = file_in(resolver, sources, "CMakeLists.txt");
    size_t mark = resolver->log.count, facts = resolver->facts.count;
    resolver->scope++;
    bool has_settings = run_settings(resolver, settings, part), followed = false;
    struct opening opening;
    if (file &&
        project_has_cmake_list(resolver->units->project, path_folder(span_of(file->rooted))) &&
        builds_for_cuda(follower) &&
        open_call(follower, &opening, CALL_CMAKE, unit_of(resolver, file), sources.doubts)) {
        /* CMake reads CUDAARCHS when it enables CUDA, which lint does not follow. */
        resolver->frame->is_partial |=
            binding_named(resolver, span_of("CUDAARCHS")) || follower->launch.parts.count;
        if (follower->launch.parts.count && !has_settings)
            resolver->path.doubts |= DOUBT_TOOLKIT;
        give_all(follower, &follower->launch.definitions, "", TRAIT_GIVEN);
        run_with_toolkit(resolver, &opening);
        followed = true;
    }
    variables_rewind(resolver, mark);
    resolver->facts.count = facts;
    resolver->scope--;
    return followed;
}

static bool follow_configure(struct follower *follower) {
    struct resolver *resolver = follower->resolver;
    const struct launch *launch = &follower->launch;
    struct route sources = route_follow(resolver, follower->folder, launch->folder);
    if (!launch->parts.count)
        return follow_cmake(follower, sources, NULL, span_of(""));
    struct unit *presets = unit_of(resolver, file_in(resolver, sources, "CMakePresets.json"));
    return follow_cmake(follower, sources, presets,
                        preset_part(resolver->arena, traced_span(launch->parts.items[0])));
}

static bool follow_package(struct follower *follower) {
    static const char *const option_variables[] = {"CMAKE_ARGS", "SKBUILD_CMAKE_ARGS"};
    struct resolver *resolver = follower->resolver;
    struct route sources = route_follow(resolver, follower->folder, follower->launch.folder);
    struct project_file *setup = file_in(resolver, sources, "setup.py");
    struct project_file *settings = file_in(resolver, sources, "pyproject.toml");
    if (!builds_for_cuda(follower) && !resolver->machine.sets_no_list)
        return false;
    const struct project *project = resolver->units->project;
    bool has_setup = setup && project_load(project, setup), followed = false;
    bool has_settings = settings && project_load(project, settings);
    struct opening opening;
    if (has_setup &&
        (setup->holds_list || code_has_word(setup->source.text, WORDS("CUDAExtension"))) &&
        open_call(follower, &opening, CALL_PACKAGE, unit_of(resolver, setup), sources.doubts)) {
        run_with_toolkit(resolver, &opening);
        followed = true;
    }
    if (!(has_setup && clue_in_code(CLUE_BUILDS_WITH_CMAKE, setup->source.text)) &&
        !(has_settings && code_has_word(settings->source.text,
                                        WORDS("scikit-build", "scikit_build", "py-build-cmake"))))
        return followed;
    for (size_t i = 0; i < COUNT_OF(option_variables); i++) {
        const struct binding *options = binding_named(resolver, span_of(option_variables[i]));
        if (options)
            launch_add_cmake_options(resolver->arena, &follower->launch,
                                     options->values.items[0].text);
        follower->launch.is_partial |= options && options->values.count > 1;
    }
    /* What setup.py hands to CMake is not followed, and may well be another list. */
    struct constraint path = resolver->path;
    follower->launch.is_partial = true;
    if ((has_setup && setup->holds_list) ||
        (has_settings && code_has_word(settings->source.text, WORDS("-DCMAKE_CUDA_ARCHITECTURES"))))
        resolver->path.doubts |= DOUBT_TOOLKIT;
    followed |= follow_cmake(follower, sources, has_settings ? unit_of(resolver, settings) : NULL,
                             span_of(PACKAGE_PART));
    resolver->path = path;
    return followed;
}

static void check_arguments(struct follower *follower, const struct unit *unit) {
    const struct definitions *definitions = &follower->launch.definitions;
    for (size_t i = 0; i < definitions->count; i++) {
        struct traced name = definitions->items[i].name, value = definitions->items[i].value;
        if (name_as_list(traced_span(name)).kind >= NAME_OWN &&
            span_has_digit(traced_span(value)) &&
            !table_find(&unit->arguments, 0, traced_span(name)))
            add_hazard(follower->resolver,
                       (struct hazard){HAZARD_UNDECLARED_ARGUMENT, follower->statement,
                                       traced_offset(name, 0), unit->source.base, traced_span(name),
                                       NULL});
    }
}

static bool follow_docker(struct follower *follower) {
    struct resolver *resolver = follower->resolver;
    const struct launch *launch = &follower->launch;
    struct route context = route_follow(resolver, follower->folder, launch->folder);
    struct route route = launch->file.length
                             ? route_follow(resolver, follower->folder, launch->file)
                             : below(resolver, context, "Dockerfile");
    struct project_file *file = route_file(resolver, route, launch->file.length > 0);
    struct opening opening;
    if (!file || file->format != BUILD_FORMAT_DOCKER ||
        !open_call(follower, &opening, CALL_DOCKER, unit_of(resolver, file),
                   launch->file.length ? 0 : route.doubts))
        return false;
    resolver->machine.context = context;
    if (!resolver->frame->doubts)
        check_arguments(follower, resolver->frame->unit);
    give_all(follower, &launch->definitions, BUILD_ARGUMENT, TRAIT_GIVEN);
    if (launch->parts.count)
        frame_want(resolver, traced_span(launch->parts.items[0]));
    frame_run(resolver, &opening);
    return true;
}

static void enter_container(struct follower *follower) {
    struct resolver *resolver = follower->resolver;
    const struct entries *mounts = &follower->launch.mounts;
    observe_image(resolver, follower->launch.image);
    for (size_t i = 0; i < mounts->count; i++) {
        struct entries ends = entries_split(resolver->arena, mounts->items[i], ":");
        if (ends.count < 2)
            continue;
        struct copied *copy = arena_allocate(resolver->arena, 1, sizeof *copy);
        *copy = (struct copied){route_follow(resolver, follower->folder, ends.items[0]),
                                route_follow(resolver, follower->folder, ends.items[1]),
                                resolver->machine.copies};
        resolver->machine.copies = copy;
    }
}

static bool follow_launch(struct follower *follower) {
    struct resolver *resolver = follower->resolver;
    const struct launch *launch = &follower->launch;
    const struct copied *copies = resolver->machine.copies;
    if (launch->in_container)
        enter_container(follower);
    for (size_t i = 0; i < launch->moves.count; i++)
        follower->folder = route_follow(resolver, follower->folder, launch->moves.items[i]);
    bool followed = launch->kind == CALL_MAKE      ? follow_make(follower)
                    : launch->kind == CALL_CMAKE   ? follow_configure(follower)
                    : launch->kind == CALL_PACKAGE ? follow_package(follower)
                    : launch->kind == CALL_DOCKER  ? follow_docker(follower)
                                                   : follow_script(follower);
    resolver->machine.copies = copies;
    return followed;
}

enum following follow_command(struct resolver *resolver, const struct statement *statement,
                              const struct values *values) {
    enum following following = FOLLOWED_NOT;
    struct constraint path = resolver->path;
    for (size_t i = 0; i < values->count && resolver->follows_calls && !resolver->machine.is_mac &&
                       spend(resolver, values->items[i].text.length * 12);
         i++) {
        struct launches launches = launches_of(resolver->arena, values->items[i].text);
        resolver->path = constraint_both(&path, &values->items[i].when);
        size_t mark = resolver->log.count;
        for (size_t j = 0; j < launches.count && resolver->path.versions; j++) {
            struct follower follower = {resolver, statement, launches.items[j],
                                        .folder = resolver->machine.folder};
            /* If it is unknown which file is sourced, its variables are not kept. */
            if (follower.launch.kind == CALL_SOURCE && values->count > 1)
                follower.launch.kind = CALL_SCRIPT;
            if (follow_launch(&follower))
                following =
                    follower.launch.kind == CALL_DOCKER ? FOLLOWED_ELSEWHERE : FOLLOWED_HERE;
        }
        if (values->count > 1)
            variables_rewind(resolver, mark);
    }
    resolver->path = path;
    return following;
}

static void follow_recipe(struct follower *follower, struct span pattern) {
    struct resolver *resolver = follower->resolver;
    const struct project_files *files = &resolver->units->project->scripts;
    struct opening opening;
    /* The compiler's package sets CUDAARCHS and TORCH_CUDA_ARCH_LIST. */
    follower->launch.is_partial = true;
    for (size_t i = 0; i < files->count && spend(resolver, 16); i++) {
        struct span path = span_of(files->items[i]->rooted);
        follower->folder = (struct route){ANCHOR_MACHINE, .path = span_of("work")};
        if (span_same(path_folder(path), path_folder(pattern)) &&
            wildcard_matches(WILDCARDS_SHELL, path_base_name(pattern), path_base_name(path)) &&
            open_call(follower, &opening, CALL_RECIPE, unit_of(resolver, files->items[i]), 0))
            frame_run(resolver, &opening);
    }
}

/* Only the files that may add to a list are worth reading. */
static struct project_file *included_file(struct resolver *resolver,
                                          const struct statement *statement, struct route route) {
    const struct project *project = resolver->units->project;
    if (statement->call == CALL_SUBDIRECTORY) {
        struct project_file *file = file_in(resolver, route, "CMakeLists.txt");
        return file && project_has_cmake_list(project, path_folder(span_of(file->rooted))) ? file
                                                                                           : NULL;
    }
    if (statement->call == CALL_ACTION) {
        struct project_file *file =
            route_file(resolver, below(resolver, route, "action.yml"), true);
        return file ? file : route_file(resolver, below(resolver, route, "action.yaml"), true);
    }
    struct project_file *file = route_file(resolver, route, true);
    return file && (statement->call != CALL_SOURCE || file->holds_list || file->may_call) ? file
                                                                                          : NULL;
}

void follow_call(struct resolver *resolver, const struct statement *statement) {
    struct values paths = evaluate_text(resolver, statement, statement->value);
    struct follower follower = {resolver, statement, .folder = resolver->machine.folder};
    if (!resolver->follows_calls || paths.count != 1)
        return;
    if (statement->call == CALL_RECIPE) {
        follow_recipe(&follower, traced_span(paths.items[0].text));
        return;
    }
    struct unit *unit = unit_of(
        resolver, included_file(resolver, statement,
                                route_follow(resolver, follower.folder, paths.items[0].text)));
    const struct block *given = &statement->body;
    struct values *values = arena_allocate(resolver->arena, given->count + 1, sizeof *values);
    for (size_t i = 0; i < given->count && unit; i++)
        values[i] = given->items[i]->is_skipped
                        ? values_unknown(resolver, given->items[i]->offset)
                        : evaluate_text(resolver, given->items[i], given->items[i]->value);
    struct opening opening;
    if (!open_call(&follower, &opening, statement->call, unit, 0))
        return;
    for (size_t i = 0; i < given->count; i++) {
        give(&follower, given->items[i]->name, values[i], TRAIT_GIVEN);
        observe_toolkits(resolver, given->items[i],
                         variable_named(resolver, given->items[i]->name, 0), &values[i]);
    }
    frame_run(resolver, &opening);
}
