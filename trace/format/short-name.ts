const LONGEST = 60;
/** Launchers that run a functor, which says more than they do. */
const LAUNCHER = /(?:elementwise|reduce|apply|generic|meta)_?kernel$|^Kernel\d?$/i;
const FUNCTOR = /\w+(?:Functor\w*|_kernel_(?:cuda|impl)|_functor|Ops?)\b|\b(?:CUDAFunctor|cutlass_)\w+/g;
const WRAPPER = /^(?:[AB]?Unary|Binary)Functor$|^gpu_kernel|^ReduceOp$/;

/**
 * A name that fits a label. A C++ signature loses its return type, namespaces, template arguments and
 * parameters; any other name only loses its middle, and only if it is long.
 */
export function shortName(name: string): string {
  const short = /^void |::.*[<(]|\w<.*>\(|^\w+\(.*[<*&,]/.test(name.slice(0, 400))
    ? functionName(name)
    : name;
  return short.length <= LONGEST ? short : `${short.slice(0, LONGEST - 21)}…${short.slice(-20)}`;
}

function functionName(signature: string): string {
  const text = signature.slice(0, 2000).replaceAll('(anonymous namespace)::', '');
  const headEnd = text.search(/[<(]/);
  const head = headEnd < 0 ? text : text.slice(0, headEnd);
  const name = head.trim().split(/::| /).at(-1);
  if (!name) return signature;
  if (headEnd < 0 || !LAUNCHER.test(name)) return name;
  const functor = text
    .slice(headEnd)
    .match(FUNCTOR)
    ?.find((word) => !WRAPPER.test(word));
  return functor === undefined ? name : `${name}<${functor}>`;
}
