//! Gives a kernel the buffers, textures and uniforms that the flags describe.
//!
//! A flag applies to each kernel that has its name, so one command can run several.

use crate::fill::{Fill, MAX_BYTES, Value};
use crate::flags::{BufferFlag, Flags, TextureFlag};
use anyhow::{Context, Result, bail, ensure};
use gles_compute::types::Scalar;
use gles_compute_check::ResourceKind::{self, *};
use gles_compute_check::{Launch, Program, Report, Resource, Texture};
use std::collections::{BTreeSet, HashMap};

pub const BLOCKS: &[ResourceKind] = &[StorageBlock, UniformBlock, AtomicCounters];
pub const TEXTURES: &[ResourceKind] = &[Sampler, Image];
const UNIFORMS: &[ResourceKind] = &[Uniform, UniformBlock];

pub fn of_kind<'a>(
    program: &'a Program,
    kinds: &[ResourceKind],
) -> impl Iterator<Item = &'a Resource> {
    program.resources().iter().filter(|it| kinds.contains(&it.kind()))
}

pub fn find<'a>(program: &'a Program, kinds: &[ResourceKind], name: &str) -> Option<&'a Resource> {
    of_kind(program, kinds).find(|it| it.name() == name)
}

/// Whether `element`, such as `lights[2].colour.x`, is the variable `name` or a part of it.
fn is_within(element: &str, name: &str) -> bool {
    element.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The name, word and type of each scalar that `--uniform` can set in a resource.
fn uniform_scalars(program: &Program, resource: &Resource) -> Vec<(String, usize, Scalar)> {
    let scalars = resource.scalars().take(1 << 16);
    let named = scalars.map(|(word, scalar)| (resource.element_at(word), word as usize, scalar));
    named.filter(|(name, ..)| find(program, TEXTURES, name).is_none()).collect()
}

/// Refuses a flag that names nothing in any of the kernels.
pub fn check_names(flags: &Flags, programs: &[&Program]) -> Result<()> {
    let names = |kinds| -> BTreeSet<String> {
        programs.iter().flat_map(|it| of_kind(it, kinds)).map(|it| it.name().to_owned()).collect()
    };
    let unknown = |noun: &str, name: &str, known: &BTreeSet<String>| {
        let known = known.iter().map(|it| format!("`{it}`")).reduce(|list, it| list + ", " + &it);
        format!("there is no {noun} `{name}`; there is {}", known.as_deref().unwrap_or("none"))
    };
    let (blocks, textures) = (names(BLOCKS), names(TEXTURES));
    let aliased = flags.alias.iter().flat_map(|(name, other)| [name, other]);
    for name in flags.buffer.iter().map(|it| &it.name).chain(aliased).chain(&flags.show) {
        ensure!(blocks.contains(name), unknown("block", name, &blocks));
    }
    for TextureFlag { name, .. } in &flags.texture {
        ensure!(textures.contains(name), unknown("sampler or image", name, &textures));
    }
    let mut elements = Vec::new();
    for program in programs.iter().filter(|_| !flags.uniform.is_empty()) {
        let scalars = of_kind(program, UNIFORMS).flat_map(|it| uniform_scalars(program, it));
        elements.extend(scalars.map(|(name, ..)| name));
    }
    let variables = elements.iter().flat_map(|it| it.split(['.', '[']).next()).map(str::to_owned);
    let variables = variables.collect();
    for (name, _) in &flags.uniform {
        let is_known = elements.iter().any(|element| is_within(element, name));
        ensure!(is_known, unknown("uniform", name, &variables));
    }
    Ok(())
}

pub fn launch(program: &Program, flags: &Flags) -> Result<Launch> {
    let mut launch = program.launch();
    // The bytes that each block is bound to.
    let mut sizes = HashMap::new();
    for flag in &flags.buffer {
        let Some(block) = find(program, BLOCKS, &flag.name) else { continue };
        let bytes = buffer(block, flag).with_context(|| format!("--buffer {}", flag.name))?;
        sizes.insert(block.name(), bytes.len().next_multiple_of(4));
        launch = launch.buffer(&flag.name, &bytes);
    }
    for (name, other) in &flags.alias {
        let Some(block) = find(program, BLOCKS, name) else { continue };
        let size =
            sizes.get(&**other).with_context(|| format!("--alias needs --buffer {other}"))?;
        launch = launch.alias(name, other, 0..*size);
        sizes.insert(block.name(), *size);
    }
    for resource in program.resources() {
        let name = resource.name();
        let texture_flag = flags.texture.iter().rfind(|flag| flag.name == name);
        match (resource.kind(), texture_flag) {
            (Sampler | Image, Some(flag)) => {
                let made = texture(resource, flag).with_context(|| format!("--texture {name}"))?;
                launch = launch.texture(name, &made);
            }
            (Uniform, _) => launch = launch.set(name, &uniform(program, resource, flags)?),
            (UniformBlock, _) if !sizes.contains_key(name) => {
                launch = launch.buffer(name, &uniform(program, resource, flags)?);
            }
            (UniformBlock, _) => {
                let scalars = uniform_scalars(program, resource);
                let is_member = |part: &str| scalars.iter().any(|(it, ..)| is_within(it, part));
                if let Some((part, _)) = flags.uniform.iter().find(|(part, _)| is_member(part)) {
                    bail!("--uniform {part} is in `{name}`, which --buffer gives as a whole");
                }
            }
            _ if sizes.contains_key(name) || !resource.is_used() => {}
            (Sampler | Image, _) => bail!("the kernel uses `{name}`; add --texture {name}:SIZE"),
            _ => {
                let count = resource.stride().map_or("", |_| ":COUNT");
                bail!("the kernel uses `{name}`; add --buffer {name}{count}");
            }
        }
    }
    Ok(launch)
}

/// The bytes of the buffer that a flag describes.
pub fn buffer_size(block: &Resource, flag: &BufferFlag) -> Result<u64> {
    let (name, fixed) = (block.name(), block.size() as u64);
    Ok(match (block.stride(), flag.count, &flag.fill) {
        (None, Some(_), _) => bail!("the block's size is fixed, so leave out the count"),
        (Some(stride), Some(count), _) => fixed + stride as u64 * u64::from(count),
        (_, None, Fill::Bytes(bytes)) => bytes.len() as u64,
        (Some(_), None, _) => bail!("its last array needs a length, as in {name}:256=ramp"),
        (None, None, _) => fixed,
    })
}

fn buffer(block: &Resource, flag: &BufferFlag) -> Result<Vec<u8>> {
    let size = buffer_size(block, flag)?;
    ensure!(size <= MAX_BYTES, "it has {size} bytes, and the most is 1 GiB");
    let mut next = match &flag.fill {
        Fill::Pattern(pattern) => pattern.numbers(&flag.name),
        Fill::Bytes(bytes) if bytes.len() as u64 == size => return Ok(bytes.clone()),
        Fill::Bytes(bytes) => {
            bail!("the file has {} bytes, and the count needs {size}", bytes.len())
        }
    };
    let mut bytes = vec![0; size as usize];
    for (word, scalar) in block.scalars() {
        let Some(slot) = bytes.chunks_exact_mut(4).nth(word as usize) else { break };
        let value = Value::new(scalar, next(scalar));
        let value = value.with_context(|| format!("`{}`", block.element_at(word)))?;
        slot.copy_from_slice(&value.bits.to_ne_bytes());
    }
    Ok(bytes)
}

fn texture(resource: &Resource, flag: &TextureFlag) -> Result<Texture> {
    let scalar = resource.scalar_at(0);
    let format = flag.format.as_deref().or(resource.format()).unwrap_or(match scalar {
        Scalar::Float => "rgba32f",
        Scalar::Int => "rgba32i",
        _ => "rgba32ui",
    });
    let texels = flag.size.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    let most = MAX_BYTES / 16;
    ensure!(texels <= most, "it has {texels} texels, and the most is {most}");
    let texture = match &flag.fill {
        Fill::Bytes(bytes) => Texture::new(format, flag.size, bytes),
        Fill::Pattern(pattern) => {
            let (mut next, mut refusal) = (pattern.numbers(&flag.name), Ok(()));
            let channels = std::iter::repeat_with(|| next(scalar)).map_while(|number| {
                refusal = Value::new(scalar, number).map(drop).context("a channel");
                refusal.is_ok().then_some(number)
            });
            let texture = Texture::from_channels(format, flag.size, channels.fuse());
            refusal.map(|()| texture)?
        }
    };
    Ok(texture.filter(flag.filter).wrap(flag.wrap))
}

/// The bytes of a uniform or a uniform block, all of which must be set if the kernel uses it.
fn uniform(program: &Program, resource: &Resource, flags: &Flags) -> Result<Vec<u8>> {
    ensure!(resource.size() as u64 <= MAX_BYTES, "`{}` has over 1 GiB", resource.name());
    let scalars = uniform_scalars(program, resource);
    let mut words = vec![None; resource.size() / 4];
    for (name, numbers) in &flags.uniform {
        let parts: Vec<_> = scalars.iter().filter(|(it, ..)| is_within(it, name)).collect();
        let (wanted, given) = (parts.len(), numbers.len());
        ensure!(
            wanted == 0 || given == 1 || given == wanted,
            "--uniform {name}: it holds {wanted} and was given {given} numbers"
        );
        for ((element, word, scalar), number) in parts.into_iter().zip(numbers.iter().cycle()) {
            let value = Value::new(*scalar, *number);
            words[*word] = Some(value.with_context(|| format!("--uniform {element}"))?.bits);
        }
    }
    let unset = scalars.iter().find(|(_, word, _)| resource.is_used() && words[*word].is_none());
    if let Some((element, ..)) = unset {
        let name = element.trim_end_matches(".x").trim_end_matches("[0]");
        bail!("`{element}` is not set; add --uniform {name}=NUMBERS");
    }
    Ok(words.into_iter().flat_map(|word| word.unwrap_or(0).to_ne_bytes()).collect())
}

/// The name and value of each scalar in each block that `--show` names.
pub fn shown(
    program: &Program,
    report: &Report,
    flags: &Flags,
) -> Vec<(String, Vec<(String, Value)>)> {
    let contents = |name: &String| {
        let (block, words) = (find(program, BLOCKS, name)?, report.read::<u32>(name)?);
        let scalars = block.scalars().map_while(|(word, scalar)| {
            Some((block.element_at(word), Value { scalar, bits: *words.get(word as usize)? }))
        });
        Some((name.clone(), scalars.collect()))
    };
    flags.show.iter().filter_map(contents).collect()
}
